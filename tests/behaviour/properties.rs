//! What holds for any input. The cases are drawn with fixed seeds from the rules' own examples, so
//! a new rule brings its forms with it.

use std::net::IpAddr;

use ipnet::IpNet;
use kubeplumb::report::{Edit, TextRange};
use kubeplumb::{Analysis, apply_edits, redact, rules};

use crate::support::*;

const SPLINTERS: &[&str] = &[
    "\n", "\r\n", "\r", "\t", " ", "\"", "'", "\\", "`", "```", "$ ", "# ", "> ", ": ", "- ", "---\n",
    "...\n", "{", "}", "[", "]", "{{", "}}", "*", "**", "&a ", "|", "<<", "<", "$(", "${", "=", "--", ",",
    ".", "/", "0", "é", "“", "–", "😀", "\u{a0}", "\u{feff}", "\u{2028}", "\u{1b}[", "token: ", "data:\n",
];

fn examples() -> Vec<String> {
    rules().into_iter().flat_map(|rule| [rule.faulty.text, rule.sound.text]).collect()
}

fn mangled(examples: &[String], random: &mut Random) -> String {
    let mut text = examples[random.below(examples.len())].clone();
    for _ in 0..=random.below(5) {
        let at = random.offset_in(&text);
        match random.below(8) {
            0 => text.truncate(at),
            1 => text.insert_str(at, &examples[random.below(examples.len())]),
            2 => text.replace_range(at..text.floor_char_boundary(at + random.below(12)), ""),
            _ => text.insert_str(at, SPLINTERS[random.below(SPLINTERS.len())]),
        }
    }
    text
}

fn ranges(report: &Analysis) -> impl Iterator<Item = TextRange> {
    let diagnostics = report.diagnostics.iter();
    let related = diagnostics.clone().flat_map(|found| &found.related).map(|related| related.range);
    diagnostics
        .map(|found| found.location.range)
        .chain(related)
        .chain(report.inputs.iter().map(|input| input.range))
}

#[test]
fn mangled_input_never_panics_and_every_range_and_fix_lies_in_its_text() {
    let examples = examples();
    for seed in 0..3_000 {
        let text = mangled(&examples, &mut Random(seed));
        let outcome = std::panic::catch_unwind(|| (report(&text), redact(&text)));
        let (report, _) = outcome.unwrap_or_else(|_| panic!("seed {seed}: {text:?}"));
        for range in ranges(&report) {
            let lies_inside = apply_edits(&text, &[Edit { range, text: String::new() }]).is_ok();
            assert!(lies_inside, "seed {seed}: {range:?} in {text:?}");
        }
        for fix in report.diagnostics.iter().filter_map(|found| found.fix.as_ref()) {
            assert!(apply_edits(&text, &fix.edits).is_ok(), "seed {seed}: {fix:?} in {text:?}");
        }
        assert!(!report.inputs.is_empty() || !report.diagnostics.is_empty(), "seed {seed}: {text:?}");
    }
}

/// What a report says, with the start of each underlined text in place of its position.
fn meaning(options: &str, text: &str) -> (Vec<String>, Vec<String>) {
    let report = report_with(options, &[("paste.txt", text)]);
    let diagnostics = report.diagnostics.iter().map(|found| {
        let underlined = underlined(text, found.location.range);
        format!("{} {} at {:?}", found.rule, found.message, underlined.lines().next().map(str::trim_end))
    });
    let addresses = report.clusters.iter().filter_map(|cluster| Some(cluster.api_service_ip.clone()?.value));
    let files = report.pods.iter().filter_map(|pod| Some(pod.dns.clone()?.resolv_conf));
    (diagnostics.collect(), addresses.chain(files).collect())
}

#[test]
fn wrapping_a_file_moves_positions_and_changes_nothing_else() {
    let wrappers: [fn(&str) -> String; 5] = [
        |text| format!("Here is the file:\n\n```\n{text}```\n"),
        |text| format!("ops@w1:~$ show\n{text}ops@w1:~$\n"),
        |text| text.replace('\n', "\r\n"),
        |text| text.lines().map(|line| format!("> {line}\n")).collect(),
        |text| text.lines().map(|line| format!("    {line}\n")).collect(),
    ];
    // Rules about the input itself, or about what a whole file lacks, are meant to tell the difference.
    let for_files = ["input/", "-document", "/file-layout", "/no-nameserver"];
    for rule in
        rules_of_inputs().into_iter().filter(|rule| !for_files.iter().any(|part| rule.id.contains(part)))
    {
        let text = rule.faulty.text.trim_end().to_owned() + "\n";
        for wrap in wrappers {
            assert_eq!(
                meaning(&rule.faulty.options, &wrap(&text)),
                meaning(&rule.faulty.options, &text),
                "{}:\n{}",
                rule.id,
                wrap(&text)
            );
        }
    }
}

#[test]
fn derived_addresses_lie_inside_their_ranges() {
    let mut derived = 0;
    for seed in 0..300 {
        let random = &mut Random(seed);
        let range = match random.below(2) {
            0 => format!(
                "10.{}.{}.{}/{}",
                random.below(256),
                random.below(256),
                random.below(256),
                10 + random.below(23)
            ),
            _ => format!(
                "fd00:{:x}::{:x}/{}",
                random.below(65_536),
                random.below(65_536),
                104 + random.below(25)
            ),
        };
        let command = [
            "kubeadm init --service-cidr",
            "k3s server --service-cidr",
            "kube-apiserver --service-cluster-ip-range",
        ];
        for cluster in report(&format!("{}={range}\n", command[random.below(3)])).clusters {
            let servers = cluster.dns_service_ips.into_iter().flat_map(|fact| fact.value);
            for address in servers.chain(cluster.api_service_ip.map(|fact| fact.value)) {
                assert!(
                    range.parse::<IpNet>().unwrap().contains(&address.parse::<IpAddr>().unwrap()),
                    "{address} in {range}"
                );
                derived += 1;
            }
        }
    }
    assert!(derived > 200);
}

#[test]
fn blanking_secrets_changes_nothing_in_a_sound_setup() {
    for rule in rules_of_inputs() {
        let (options, text) = (&rule.sound.options, &rule.sound.text);
        assert_eq!(meaning(options, &redact(text).text), meaning(options, text), "{}", rule.id);
    }
}

/// Lines that read like prose, like a setting, or like neither.
const STRAY_LINES: &[&str] = &[
    "search corp.example it localhost",
    "search in my lan",
    "domain is",
    "this is not a setting",
    "It was like that.",
    "note: it is what we have",
    "Output:",
    "- the first one",
    "max-pods: 200",
    "cluster-cidr:10.60.0.0/16",
    "    to be removed",
    "`quoted`",
    "; in doubt",
    "[Service]",
    "Restart=always",
    "}",
    "on   1/1   Running   0   6s",
];

/// The files among the examples. Commands that set nothing, and a wrapper's own lines, are framing.
fn example_files() -> Vec<String> {
    let is_file = |text: &String| {
        let report = report(text);
        let is_command =
            report.inputs.iter().any(|input| input.kind.contains("command") || input.kind.contains("flags"));
        !is_command
            && !["$ ", "kubectl", "ConfigMap", "items:", "```", "\r"].iter().any(|sign| text.contains(sign))
    };
    examples().into_iter().filter(is_file).collect()
}

#[test]
fn no_line_of_a_file_or_of_a_commands_output_vanishes() {
    let files = example_files();
    assert!(files.len() > 100);
    let settings = [
        ("config.yaml", "", ""),
        ("resolv.conf", "", ""),
        ("paste", "```\n", "```\n"),
        ("paste", "$ cat file\n", ""),
        ("paste", "ops@w1:~$ cat /etc/resolv.conf\n", "ops@w1:~$\n"),
    ];
    let mut lost = Vec::new();
    for seed in 0..2_000 {
        let random = &mut Random(seed);
        let mut lines: Vec<&str> =
            files[random.below(files.len())].lines().filter(|line| !line.is_empty()).collect();
        for _ in 0..random.below(4) {
            lines.insert(random.below(lines.len() + 1), STRAY_LINES[random.below(STRAY_LINES.len())]);
        }
        let (name, above, below) = settings[random.below(settings.len())];
        let text = format!("{above}{}\n{below}", lines.join("\n"));
        // Beside a file that is checked, prose is not listed.
        let report = report_with("{}", &[(name, &text), ("other", "nameserver 192.0.2.1\n")]);
        for (line, number) in lines.iter().zip(1 + above.lines().count() as u32..) {
            let holds_line = |range: TextRange| (range.start.line..=range.end.line).contains(&number);
            let is_listed = report.inputs.iter().any(|input| input.file == name && holds_line(input.range));
            let says_nothing =
                line.trim_start().starts_with(['#', ';']) || line.starts_with("---") || line.trim() == "...";
            if !is_listed && !says_nothing {
                lost.push(format!("seed {seed}: line {number} of {name}: {text:?}"));
            }
        }
    }
    assert!(lost.is_empty(), "{} lines vanished:\n{}", lost.len(), lost[..lost.len().min(25)].join("\n"));
}
