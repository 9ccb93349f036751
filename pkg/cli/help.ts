export const HELP = `kubeplumb checks Kubernetes cluster specs and resolv.conf files, and derives
service IPs, API server SANs and the resolv.conf that pods get.

Usage
  kubeplumb check FILE|DIR|- ...     Report problems, then the derived values
  kubeplumb diff OLD NEW             Report what a change does to a running cluster
  kubeplumb resolve NAME FILE ...    Show a pod's resolv.conf and how it looks NAME up
  kubeplumb collect [-n NS] [POD]    Print what kubectl shows of a DNS outage, for check to read
  kubeplumb explain [RULE]           Show a rule's page, or list the rules

Examples
  kubeplumb check cluster.yaml resolv.conf
  kubeplumb check cluster.yaml --tool-version 1.36 --upgrade-to 1.37
  kubeplumb check cluster.yaml --verify api.example.com --network vpn=10.8.0.0/16
  kubeplumb check . --format github --fail-on warning
  kubeplumb diff old/cluster.yaml cluster.yaml --format markdown
  kubeplumb resolve db.prod cluster.yaml resolv.conf --resolver musl
  kubeplumb explain resolv/search-localhost
  kops get cluster -o yaml | kubeplumb check -

What the files do not say
  --tool-version [TOOL=]VERSION   The installer's version (default: inferred)  +
  --kubernetes-version VERSION    Used where no file states one
  --upgrade-to VERSION            Also report what moving the installer there changes
  --network NAME=CIDR             A network of yours, to check for overlap  +
  --peers NAME,NAME               Clusters whose networks are joined, or * for all  +
  --read-as FILE[:LINE]=KIND      node-resolv-conf, pod-resolv-conf, fragment, whole,
                                  api-server-certificate or other-certificate  +
  --verify NAME                   Try a name or address against the API certificate  +

Folders
  --exclude PATTERN               Leave files or folders out, as in .gitignore  +
  --config FILE, --no-config      Instead of the nearest kubeplumb.yaml
  --all                           Also print notes, derived values and each file's cluster

Changes
  --base GIT_REF                  Compare with that commit; REF... for the merge base
  --only-new                      Leave out the findings that the old files had too

Pods
  -n, --namespace NAME            Of pods that name none (default: default)
  --runtime NAME                  containerd (default) or cri-o
  --resolver NAME                 glibc (default), musl or go
  --dns-policy POLICY             Of the sample pod (default: ClusterFirst)
  --host-network                  Put the sample pod on the host network
  --lookup NAME                   Trace a name through each pod's resolver  +
  --zone FILE                     All that DNS answers, as JSON: {"a.example": ["192.0.2.1"]}
  --upstreams FILE                What each outside server answers, as JSON: {"192.0.2.53": ZONE}

Collecting, which only reads
  --context NAME                  Passed on to kubectl, as is --kubeconfig FILE
  --timeout SECONDS               For each command (default: 20)

Output
  --format FORMAT                 text (default), json, sarif, github or markdown
  --why                           Give the reason for every value
  -q, --quiet                     Problems only
  --ignore RULE,FAMILY            Leave rules out  +
  --fail-on SEVERITY              error (default), warning or info
  --color WHEN                    auto (default), always or never
  -h, --help    -V, --version

Fixes
  --fix                           Apply the safe fixes, then report what is left
  --diff                          Show them as a patch, and change nothing

Flags marked + may be repeated. In a file, "# kubeplumb-ignore RULE" silences a rule
for a line, and "# kubeplumb-ignore-file RULE" for the file.

Exit status: 0 no errors; 1 errors; 2 a wrong flag, an unreadable file, or nothing understood.`.split("\n");
