//! Past a limit there is one clear diagnostic, and below it large input is read in full.

use crate::support::*;

const OVER_LIMIT: [&str; 1] = ["input/over-limit at 1"];

#[test]
fn a_file_over_a_limit_is_named_and_the_others_are_read() {
    for huge in ["#".repeat((80 << 20) + 1), "abcdefgh,".repeat(5_000_001), "a,".repeat(250_001)] {
        let report = report_with(
            "{}",
            &[("huge", &huge), ("resolv.conf", "nameserver 192.0.2.1\nsearch localhost\n")],
        );
        assert_eq!(findings(&report), [OVER_LIMIT[0], "resolv/search-localhost at 2"]);
        assert_eq!(report.diagnostics[0].location.file, "huge");
    }
}

#[test]
fn nesting_is_bounded_in_every_style() {
    for opening in ["[", "{a: ", "[\"]\", "] {
        assert_eq!(findings(&report(&format!("a: {}", opening.repeat(50_000)))), OVER_LIMIT, "{opening}");
    }
    assert_eq!(findings(&report(&format!("- {}a: b", "- ".repeat(5_000)))).len(), 1);
    assert_eq!(findings(&report(&format!("a:\n{}b", "- ".repeat(5_000)))), ["input/over-limit at 2"]);
    assert_eq!(findings(&report(&format!("{}nameserver 192.0.2.1", "> ".repeat(5_000)))), OVER_LIMIT);
}

#[test]
fn brackets_in_strings_and_comments_are_no_nesting() {
    let brackets = "[".repeat(500);
    let text = format!("# {brackets}\nclusterDomain: cluster.local\nproviderID: \"{brackets}\"\n");
    assert_eq!(problems(&report(&text)), [""; 0]);
}

#[test]
fn aliases_cannot_blow_a_document_up() {
    let levels: String =
        (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    let report = report(&format!("a0: &a0 x\n{levels}"));
    assert_eq!(
        report.diagnostics.iter().map(|found| found.rule.as_str()).collect::<Vec<_>>(),
        ["input/over-limit"]
    );
}

#[test]
fn a_command_has_at_most_10_000_words() {
    assert_eq!(findings(&report(&format!("$ kubeadm init {}", "a ".repeat(10_000)))), OVER_LIMIT);
}

#[test]
fn the_report_says_how_much_it_left_out() {
    let pod = |index| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: p{index}}}\nspec: {{dnsPolicy: Wrong, containers: [{{name: a}}]}}\n---\n"
        )
    };
    let report = report(&(0..1_100).map(pod).collect::<String>());
    assert_eq!((report.pods.len(), report.omitted.pods), (500, 600));
    assert_eq!((report.diagnostics.len(), report.omitted.diagnostics), (1_000, 100));
}

#[test]
fn any_number_of_cuts_need_not_fit() {
    let cuts = "a:\n    b: 1\n...\n  c: 2\n".repeat(40);
    let report = report(&format!("{cuts}...\nclusterDomain: .cluster.local\n"));
    assert_eq!(problems(&report), ["kubelet/malformed-domain at clusterDomain"]);
}

#[test]
fn every_variable_of_a_script_counts() {
    let exports: String = (0..200).map(|index| format!("export V{index}={}\n", "a".repeat(100))).collect();
    let script = format!(
        "{exports}INSTALL_K3S_EXEC='--service-cidr 10.43.0.0/33'\nexport INSTALL_K3S_EXEC\ncurl -sfL https://get.k3s.io | sh -\n"
    );
    let report = report_with("{}", &[("install.sh", &script)]);
    assert_eq!(diagnostic(&report, "network/malformed-range").location.range.start.line, 201);
}

#[test]
fn variables_cannot_blow_a_script_up() {
    let report = report_with("{}", &[("grow.sh", &format!("A=abcdefgh\n{}", "A=$A$A\n".repeat(60)))]);
    assert_eq!(problems(&report), ["input/over-limit at 21"]);
}

#[test]
fn long_values_prompts_and_paths_are_read_like_short_ones() {
    let long = "a".repeat(300);
    for text in [
        format!("$ kubeadm init --node-name $(echo {long} --no-flag) --service-cidr=10.32.0.0/16"),
        format!("$ kubeadm init --node-name {{{{ {long} --no-flag }}}} --service-cidr=10.32.0.0/16"),
        format!("ops@w1:/{long}$ kubeadm init --service-cidr=10.32.0.0/16"),
        format!("**kubeadm init --cert-dir=/{long} --service-cidr=10.32.0.0/16**"),
    ] {
        let report = report(&text);
        assert_eq!(problems(&report), NONE, "{text}");
        assert_eq!(report.clusters[0].api_service_ip.as_ref().unwrap().value, "10.32.0.1", "{text}");
    }
    let empty = report(&format!("w1$ cat /{long}/resolv.conf\nw1$\n"));
    assert_eq!(empty.inputs[0].kind, "node's resolv.conf");
}

#[test]
fn every_item_of_a_long_list_is_read_whole_and_at_its_own_line() {
    let padding = "a".repeat(5_000);
    let item = |name: &str, ports: &str| {
        format!(
            "- apiVersion: v1\n  kind: Service\n  metadata:\n    name: {name}\n    labels: {{a: {padding}}}\n  \
             spec:\n    ports: {ports}\n"
        )
    };
    let ports = "[{port: 80}]";
    let middle: String = (0..150).map(|index| item(&format!("web-{index}"), ports)).collect();
    for (first, last) in [(ports, ports), ("&ports [{port: 80}]", "*ports")] {
        let (first, last) = (item("a", first), item("Db", last));
        let report = report(&format!("apiVersion: v1\nitems:\n{first}{middle}{last}kind: List\n"));
        assert_eq!(problems(&report), ["field/invalid at items[151].metadata.name by kube-apiserver"]);
        assert_eq!(report.diagnostics[0].location.range.start.line, 2 + 151 * 7 + 4);
        assert_eq!(report.inputs.len(), 152);
        assert!(report.inputs.iter().all(|input| input.read_as == Some(kubeplumb::ReadAs::Whole)));
    }
}
