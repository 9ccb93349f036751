//! Writes a corpus to start from for each target, into a directory of its name.

use std::io::Result;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use kubeplumb_fuzz::openings;

const OPENINGS: [(&str, &str); 7] = [
    ("errors", include_str!("../openings/errors.txt")),
    ("kubectl", include_str!("../openings/kubectl.txt")),
    ("node", include_str!("../openings/node.txt")),
    ("shell", include_str!("../openings/shell.txt")),
    ("templates", include_str!("../openings/templates.txt")),
    ("terraform", include_str!("../openings/terraform.txt")),
    ("yaml", include_str!("../openings/yaml.txt")),
];

const CERTIFICATES: [&str; 4] = [
    "Subject: CN = kube-apiserver\n        X509v3 Subject Alternative Name:\n            DNS:kubernetes\n",
    "DNS:kubernetes, DNS:*.example.com, IP Address:10.96.0.1, IP Address:FD00:0:0:0:0:0:0:1\n",
    "kubernetes, kubernetes.default, not api.example.com\n",
    "cp1 kubernetes] and IPs [10.96.0.1 192.0.2.1]\n",
];

const COREFILE_WITH_FILES: &str = ".:53 {\n  import /etc/coredns/*.override\n  file /etc/coredns/zone.db example.org\n}\n\
    import /etc/coredns/*.server\0corp.test {\n  forward . tls://192.0.2.1:853\n}\0\
    rewrite name regex (.*)\\.old\\.test {1}.example.org\0\
    $ORIGIN example.org.\n@ 60 IN SOA ns admin ( 1 2 3 4 5 )\n@ IN A 192.0.2.7\n* CNAME @\n";

const CONFIG: &str = "version: 1\ntoolVersion: {k3s: v1.33.1+k3s1}\nnetworks: {vpn: 10.8.0.0/16}\nclusters:\n\
    - {name: prod, files: ['{prod,live}/**'], serviceCidrs: [10.43.0.0/16], clusterDomain: corp.test}\n\
    peers: [[prod, '*']]\nexclude: ['node-[!0-9].y?ml']\nignore:\n- {rules: [resolv], files: [old/]}\n\
    \0**/{a,b}/[a-z]*.yaml\0prod/a/config.yaml";

fn main() -> Result<()> {
    let examples = examples_of("");
    let mut pastes = examples.clone();
    for (target, list) in OPENINGS {
        let mut seeds = Vec::new();
        for (choice, opening) in (0..).zip(openings(list)) {
            seeds.push([&[choice], opening.seed.as_bytes()].concat());
            pastes.push([opening.before, opening.seed, opening.after].concat());
        }
        write(target, &seeds)?;
    }
    write("paste", &pastes)?;
    write("secrets", &pastes)?;
    write("corefile", &[examples_of("coredns/"), vec![COREFILE_WITH_FILES.to_owned()]].concat())?;
    write("config", &[examples_of("config/"), vec![CONFIG.to_owned()]].concat())?;
    let mut certificates = CERTIFICATES.map(Vec::from).to_vec();
    certificates.push(include_bytes!("../openings/certificate.pem").to_vec());
    certificates.push(der(include_str!("../openings/certificate.pem")));
    write("certificate", &certificates)
}

fn examples_of(family: &str) -> Vec<String> {
    let rules = kubeplumb::rules().into_iter().filter(|rule| rule.id.starts_with(family));
    rules.flat_map(|rule| [rule.faulty.text, rule.sound.text]).collect()
}

fn der(pem: &str) -> Vec<u8> {
    let encoded: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    BASE64_STANDARD.decode(encoded).expect("base64")
}

fn write(target: &str, seeds: &[impl AsRef<[u8]>]) -> Result<()> {
    let directory = PathBuf::from(std::env::args().nth(1).expect("usage: seed DIRECTORY")).join(target);
    std::fs::create_dir_all(&directory)?;
    for (index, seed) in seeds.iter().enumerate() {
        std::fs::write(directory.join(index.to_string()), seed)?;
    }
    Ok(())
}
