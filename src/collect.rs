//! The read-only commands that show why pods cannot resolve names. This is the one list: the command line
//! runs it, and the page offers it as a script. Nothing is run here.

use indoc::formatdoc;
use serde::{Deserialize, Serialize};

use crate::base::names;
use crate::base::wording::quote;
use crate::observed::state::{FAILED, HEADING, SKIPPED_NODES};
use crate::request::RequestError;

const SECONDS: u32 = 20;
/// Each takes a command of its own. The pod's node comes first.
const MOST_NODES: u32 = 10;

/// When a command applies, by what the user has named.
#[derive(Clone, Copy, PartialEq)]
enum When {
    Always,
    Pod,
    NamespaceAlone,
    EachNode,
}

/// kubectl's arguments, and shorter ones for a cluster so large that the answer is too long to check.
/// Before 1.33 a command that names `servicecidrs` fails as a whole, so that kind stands alone.
const COMMANDS: [(When, &str, &str); 11] = [
    (
        When::Always,
        "get namespaces,services,networkpolicies -A -o yaml",
        "get namespaces,services,networkpolicies -A -o wide --show-labels",
    ),
    (
        When::Always,
        "-n kube-system get pods,deployments,daemonsets,endpointslices -o yaml",
        "-n kube-system get pods,deployments,daemonsets,endpoints -o wide --show-labels",
    ),
    (
        When::Always,
        "-n kube-system get configmaps coredns coredns-custom rke2-coredns-rke2-coredns kubeadm-config \
         kubelet-config kube-proxy node-local-dns nodelocaldns --ignore-not-found -o yaml",
        "",
    ),
    (When::Pod, "-n $NS get pod $POD -o yaml", ""),
    (When::NamespaceAlone, "-n $NS get pods -o wide --show-labels", ""),
    (When::Always, "-n kube-system logs -l k8s-app=kube-dns --tail=30", ""),
    (When::Always, "get daemonsets -A", ""),
    (
        When::Always,
        "get nodes -o yaml",
        "get nodes -o custom-columns=NAME:.metadata.name,PODCIDR:.spec.podCIDR",
    ),
    (When::Always, "get servicecidrs -o yaml", ""),
    (When::EachNode, "get --raw /api/v1/nodes/$NODE/proxy/configz", ""),
    // The rest of a kubeconfig may hold credentials that kubectl does not hide.
    (When::Always, "config view --minify -o jsonpath={.clusters}", ""),
];

const POD_NODE: &str = "-n $NS get pod $POD --no-headers -o custom-columns=NODE:.spec.nodeName";
const ALL_NODES: &str = "get nodes --no-headers -o custom-columns=NODE:.metadata.name";

/// Each is shown where it exists. None of them holds a credential.
const NODE_FILES: &str = "/etc/resolv.conf /run/systemd/resolve/resolv.conf /var/lib/kubelet/config.yaml \
    /var/lib/kubelet/kubeadm-flags.env /run/flannel/subnet.env";
const CERTIFICATES: &str =
    "/etc/kubernetes/pki/apiserver.crt /var/lib/rancher/*/server/tls/serving-kube-apiserver.crt";

/// The pod that cannot resolve names, as far as it is known.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct CollectTarget {
    /// Without it, a pod is sought in the namespace of kubectl's context.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub namespace: Option<String>,
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub pod: Option<String>,
}

/// What to run, and the lines by which a transcript tells how that went.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CollectPlan {
    pub commands: Vec<CollectCommand>,
    /// kubectl's arguments that print names of nodes, one to a line, the most telling first.
    pub node_queries: Vec<Vec<String>>,
    pub most_nodes: u32,
    /// The time limit of each command.
    pub seconds: u32,
    /// The transcript's first line.
    pub heading: String,
    /// The line below a command that failed. A colon and the reason may follow it.
    pub failed: String,
    /// The line that says that there are more nodes than `mostNodes`.
    pub skipped_nodes: String,
    /// The same commands for sh, bash or zsh. It blanks no secret.
    pub script: String,
    /// What to run as root on a node, for what kubectl cannot show.
    pub node_script: String,
}

/// One run of kubectl, or one for each node.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CollectCommand {
    pub args: Vec<String>,
    /// To run instead where the answer is too long. Empty if there is no shorter form.
    pub shorter_args: Vec<String>,
    /// `$NODE` in its arguments stands for each node's name.
    pub for_each_node: bool,
}

/// The commands for this pod. A name that no object can have is an error, so none passes for a flag.
pub fn collect_plan(target: &CollectTarget) -> Result<CollectPlan, RequestError> {
    check("namespace", &target.namespace, names::label_fault)?;
    check("pod", &target.pod, names::subdomain_fault)?;
    let applies = |when: When| match when {
        When::Always | When::EachNode => true,
        When::Pod => target.pod.is_some(),
        When::NamespaceAlone => target.pod.is_none() && target.namespace.is_some(),
    };
    let commands =
        COMMANDS.iter().filter(|(when, ..)| applies(*when)).map(|(when, args, shorter)| CollectCommand {
            args: target.fill(args),
            shorter_args: target.fill(shorter),
            for_each_node: *when == When::EachNode,
        });
    let node_queries = if target.pod.is_some() { &[POD_NODE, ALL_NODES][..] } else { &[ALL_NODES] };
    Ok(CollectPlan {
        commands: commands.collect(),
        node_queries: node_queries.iter().map(|args| target.fill(args)).collect(),
        most_nodes: MOST_NODES,
        seconds: SECONDS,
        heading: HEADING.to_owned(),
        failed: FAILED.to_owned(),
        skipped_nodes: SKIPPED_NODES.to_owned(),
        script: script(target),
        node_script: node_script(),
    })
}

fn check(
    field: &str,
    name: &Option<String>,
    fault: fn(&str) -> Option<&'static str>,
) -> Result<(), RequestError> {
    let Some((name, why)) = name.as_deref().and_then(|name| Some((name, fault(name)?))) else {
        return Ok(());
    };
    Err(RequestError {
        field: field.to_owned(),
        problem: format!("{} is not a {field}'s name: {why}", quote(name)),
    })
}

impl CollectTarget {
    fn fill(&self, args: &str) -> Vec<String> {
        let args = match &self.namespace {
            Some(namespace) => args.replace("$NS", namespace),
            None => args.replace("-n $NS ", ""),
        };
        args.replace("$POD", self.pod.as_deref().unwrap_or(""))
            .split_whitespace()
            .map(str::to_owned)
            .collect()
    }
}

/// It has no comment, which an interactive zsh would run.
fn script(target: &CollectTarget) -> String {
    let mut lines = String::new();
    for (when, args, _) in COMMANDS {
        lines += &match when {
            When::Always => format!("ask {args}\n"),
            When::Pod => format!("[ -z \"$POD\" ] || ask {args}\n"),
            When::NamespaceAlone => format!("[ -n \"$POD\" ] || ask {args}\n"),
            When::EachNode => formatdoc! {r#"
                nodes=$({{ [ -z "$POD" ] || run {POD_NODE}
                  run {ALL_NODES}; }} 2>/dev/null | awk '/^[a-z0-9]/ && !seen[$1]++')
                for NODE in $(echo "$nodes" | head -n {MOST_NODES}); do ask {args}; done
                [ $(echo "$nodes" | wc -l) -le {MOST_NODES} ] || printf '\n%s\n' '{SKIPPED_NODES}'
            "#},
        };
    }
    let (namespace, pod) =
        (target.namespace.as_deref().unwrap_or("default"), target.pod.as_deref().unwrap_or(""));
    formatdoc! {r#"
        ( NS={namespace} POD={pod}
        run() {{ kubectl "$@" --request-timeout={SECONDS}s; }}
        ask() {{ printf '\n$ kubectl %s\n' "$*"; run "$@" 2>&1 || echo '{FAILED}'; }}
        echo '{HEADING}'
        {lines}) > kubeplumb-cluster.txt
    "#}
}

/// The prompt names the node, so that several nodes' output can be pasted together.
fn node_script() -> String {
    formatdoc! {r#"
        (
        show() {{ printf '\nroot@%s:~# %s\n' "$(uname -n)" "$*"; timeout {SECONDS} "$@" 2>&1 || echo '{FAILED}'; }}
        for file in {NODE_FILES}; do
          [ ! -e $file ] || show cat $file
        done
        for file in $(sh -c 'ls {CERTIFICATES}' 2>/dev/null); do
          show openssl x509 -in $file -noout -ext subjectAltName
        done
        ! pgrep -x kubelet >/dev/null || show ps -ww -o args= -C kubelet
        show ip route
        ) > kubeplumb-node.txt
    "#}
}
