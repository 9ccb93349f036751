//! The arguments and options of the common plugins, as one table.

use super::loader::Loader;
use super::rules::{INVALID_SETTING, SYNTAX};
use super::values::Value::{self, *};
use crate::base::wording::{list, quote};
use crate::base::{among, names};
use crate::input::corefile::plugins::Releases::{self, *};
use crate::input::corefile::{Directive, Word, is_placeholder, plugins};

/// One option with its values.
pub struct Line<'d> {
    pub name: &'d Word,
    pub values: &'d [Word],
}

#[derive(Clone, Copy)]
enum Count {
    /// The rest of the line, with any closing brace on it.
    Between(usize, usize),
    /// The same with no upper limit.
    AtLeast(usize),
    /// The next word. Another option may follow on the line.
    Next,
}

use Count::{AtLeast, Between, Next};

const NONE: Count = Between(0, 0);
const ONE: Count = Between(1, 1);
const SOME: Count = AtLeast(1);
const ANY: Count = AtLeast(0);

pub const RCODES: &str = "NOERROR FORMERR SERVFAIL NXDOMAIN NOTIMP NOTIMPL REFUSED YXDOMAIN YXRRSET NXRRSET \
    NOTAUTH NOTZONE BADSIG BADKEY BADTIME BADMODE BADNAME BADALG BADTRUNC BADCOOKIE";
const POLICY: Value = OneOf("random round_robin sequential");
const WHOLE: Value = Number(0, i64::MAX);
const POSITIVE: Value = Number(1, i64::MAX);

/// Plugin, options, how many values, what the first values are, and the releases that have them.
const OPTIONS: &[(&str, &str, Count, &[Value], Releases)] = &[
    ("kubernetes", "pods", ONE, &[OneOf("disabled insecure verified")], All),
    ("kubernetes", "fallthrough", ANY, &[], All),
    ("kubernetes", "ttl", SOME, &[Number(0, 3600)], All),
    ("kubernetes", "namespaces endpoint labels namespace_labels", SOME, &[], All),
    ("kubernetes", "endpoint_pod_names noendpoints", NONE, &[], All),
    ("kubernetes", "ignore", ANY, &[OneOf("empty_service")], All),
    ("kubernetes", "tls", Between(3, 3), &[], All),
    ("kubernetes", "kubeconfig", Between(1, 2), &[], All),
    ("kubernetes", "upstream resyncperiod", ANY, &[], Before(7, 0)),
    ("kubernetes file", "transfer", ANY, &[], Before(8, 0)),
    ("kubernetes", "multicluster", ANY, &[], Since(12, 2)),
    ("kubernetes", "startup_timeout", SOME, &[Duration], Since(12, 3)),
    ("kubernetes", "apiserver_qps apiserver_burst apiserver_max_inflight", ONE, &[], Since(14, 0)),
    ("kubernetes", "zonal", NONE, &[], Since(14, 7)),
    ("forward grpc", "except", SOME, &[], All),
    ("forward grpc", "policy", Next, &[POLICY], All),
    ("forward grpc", "tls", Between(0, 3), &[], All),
    ("forward grpc", "tls_servername", Next, &[], All),
    ("forward", "force_tcp prefer_udp", NONE, &[], All),
    ("forward", "max_fails", Next, &[WHOLE], All),
    ("forward", "expire", Next, &[Duration], All),
    ("forward", "health_check", SOME, &[Duration, OneOf("no_rec domain")], All),
    ("forward", "max_concurrent", Next, &[WHOLE], Since(6, 8)),
    ("forward", "next", SOME, &[], Since(11, 4)),
    ("forward", "failfast_all_unhealthy_upstreams", NONE, &[], Since(12, 1)),
    ("forward", "failover", SOME, &[], Since(13, 0)),
    ("forward", "max_connect_attempts", Next, &[WHOLE], Since(13, 2)),
    ("forward", "max_idle_conns", Next, &[WHOLE], Since(14, 1)),
    ("forward", "max_age", Next, &[Duration], Since(14, 3)),
    ("forward", "resolver", SOME, &[], Since(14, 4)),
    ("forward", "next_on_nodata", NONE, &[], Since(14, 4)),
    ("forward", "read_timeout", Next, &[Duration], Since(14, 5)),
    ("forward", "doh_method", Next, &[OneOf("GET POST")], Since(14, 5)),
    ("forward", "source_address", Next, &[], Since(14, 6)),
    ("grpc", "fallthrough", ANY, &[], Since(12, 3)),
    ("cache", "success denial", SOME, &[Number(i64::MIN, i64::MAX), POSITIVE, WHOLE], All),
    ("cache", "prefetch", Between(1, 3), &[WHOLE, Duration, Percentage], All),
    ("cache", "serve_stale", Between(0, 5), &[Duration], Since(6, 6)),
    ("cache", "disable", SOME, &[OneOf("success denial")], Since(9, 4)),
    ("cache", "servfail", ONE, &[Duration], Since(9, 4)),
    ("cache", "keepttl", NONE, &[], Since(10, 1)),
    ("cache", "serve_stale_policy", ONE, &[], Since(14, 7)),
    ("hosts", "fallthrough", ANY, &[], All),
    ("hosts", "no_reverse", ANY, &[], All),
    ("hosts", "ttl", SOME, &[Number(1, 65535)], All),
    ("hosts", "reload", ONE, &[Duration], All),
    ("hosts", "fallthrough_unsupported", NONE, &[], Since(14, 7)),
    ("template", "match answer additional authority", SOME, &[], All),
    ("template", "var expr", SOME, &[], Since(14, 7)),
    ("template", "rcode", Next, &[OneOf(RCODES)], All),
    ("template", "fallthrough upstream", ANY, &[], All),
    ("template", "ederror", Between(1, 2), &[Number(0, 65535)], Since(10, 1)),
    ("file", "reload", SOME, &[Duration], All),
    ("file", "upstream", ANY, &[], All),
    ("file", "fallthrough", ANY, &[], Since(12, 2)),
    ("file", "reload_by_mtime", ANY, &[], Since(14, 4)),
    ("acl", "allow block filter", ANY, &[], All),
    ("acl", "drop", ANY, &[], Since(10, 1)),
    ("health", "lameduck", ONE, &[Duration], All),
    ("ready", "monitor", ONE, &[OneOf("until-ready continuously")], Since(12, 2)),
    ("errors", "consolidate", Between(2, 4), &[Duration], All),
    ("errors", "stacktrace", ANY, &[], Since(9, 3)),
    ("log", "class", SOME, &[LOG_CLASS; 4], All),
    ("bind", "except", SOME, &[], Since(8, 4)),
    ("prometheus", "runtime_metrics tls", ANY, &[], Since(14, 3)),
];

const LOG_CLASS: Value = OneOf("success denial error all");

/// The same for what follows a plugin's name.
const ARGUMENTS: &[(&str, Count, &[Value])] = &[
    ("health ready prometheus", Between(0, 1), &[Listener]),
    ("errors", Between(0, 1), &[OneOf("stdout")]),
    ("reload", Between(0, 2), &[AtLeastSeconds(2), Duration]),
    ("loop", NONE, &[]),
    ("loadbalance", Between(0, 2), &[OneOf("round_robin weighted")]),
    ("bufsize", Between(0, 1), &[Number(512, 4096)]),
    ("bind autopath file", SOME, &[]),
];

/// A plugin that has an option of this name.
pub fn owner_of(option: &str) -> Option<&'static str> {
    let (owners, ..) = OPTIONS.iter().find(|(_, names, ..)| among(names, option))?;
    owners.split(' ').next()
}

/// Checks a directive against the table, and returns its options up to the first that is refused.
pub fn read<'d>(directive: &'d Directive, loader: &mut Loader) -> Vec<Line<'d>> {
    let plugin = directive.name.text();
    if let Some(&(_, count, kinds)) = ARGUMENTS.iter().find(|(names, ..)| among(names, plugin)) {
        check_values(&Line { name: &directive.name, values: &directive.arguments }, count, kinds, loader);
    }
    let rows = || OPTIONS.iter().filter(|(plugins, ..)| among(plugins, plugin));
    let mut lines = Vec::new();
    let mut rest = &directive.body[..];
    while let Some((name, after)) = rest.split_first().filter(|(name, _)| !name.is("}")) {
        let key = if plugin == "acl" { name.text().to_ascii_lowercase() } else { name.text().to_owned() };
        let row = rows().find(|(_, names, ..)| among(names, &key));
        let longest = if matches!(row, Some((_, _, Next, ..))) { 1 } else { after.len() };
        let length = after.iter().take(longest).take_while(|word| !word.starts_line && !word.is("{")).count();
        let line = Line { name, values: &after[..length] };
        rest = &after[length..];
        match row {
            Some(&(_, _, count, kinds, releases)) => {
                let what = format!("`{key}` in `{plugin}`");
                if let Some(finding) = loader.check_release(&INVALID_SETTING, name.place(), &what, releases) {
                    if matches!(releases, Before(..)) {
                        finding.help("Remove the line.");
                    }
                } else if !check_values(&line, count, kinds, loader) {
                    break;
                }
            }
            None if rows().next().is_none() => {}
            None if is_placeholder(name.text()) && owner_of(&key.to_ascii_lowercase()).is_none() => {}
            None if plugin == "hosts" && !name.is("{") => {}
            None => {
                refuse_unknown(
                    directive,
                    name,
                    rows().flat_map(|(_, names, ..)| names.split(' ')).collect(),
                    loader,
                );
                break;
            }
        }
        lines.push(line);
    }
    lines
}

fn refuse_unknown(directive: &Directive, name: &Word, known: Vec<&str>, loader: &mut Loader) {
    let (plugin, option) = (directive.name.text(), quote(name.text()));
    let meant = names::closest(name.text(), &mut known.iter().copied());
    let is_plugin = meant.is_none() && plugins::is_plain_name(name.text());
    let is_outdented = name.starts_line && name.indent <= directive.name.indent;
    if is_plugin && is_outdented {
        let fault = format!("The braces of `{plugin}` are not closed before {option}");
        loader
            .refuse(&SYNTAX, name.place(), &fault)
            .related(Some(&directive.line()), "They open here")
            .fix("Close them", &[name.insert_line_before("}")]);
    } else if meant.is_some() || !loader.is_cut {
        let finding =
            loader.refuse(&INVALID_SETTING, name.place(), &format!("`{plugin}` has no option {option}"));
        match meant {
            Some(meant) => finding.suggest(meant, name.token.replace(meant)),
            None if is_plugin => finding.help("It is a plugin of its own. Move it out of these braces."),
            None => finding.help(format!("Its options are {}.", list(known, "and"))),
        };
    }
}

/// Whether the values are accepted.
fn check_values(line: &Line, count: Count, kinds: &[Value], loader: &mut Loader) -> bool {
    let Line { name, values } = *line;
    if values.iter().any(|value| value.text().starts_with(['{', '$'])) && !name.is("answer") {
        return true;
    }
    let (least, most) = match count {
        Between(least, most) => (least, Some(most)),
        AtLeast(least) => (least, None),
        Next => (1, Some(1)),
    };
    let brace = values.iter().position(|value| value.is("}"));
    if let Some(brace) =
        brace.filter(|&at| at >= least && (most.is_some_and(|most| at >= most) || at < kinds.len()))
    {
        let fault = format!("{} takes the closing brace for a value", quote(name.text()));
        loader.refuse(&SYNTAX, values[brace].place(), &fault).help("Put the brace on a line of its own.");
        return false;
    }
    if let Some(extra) = most.and_then(|most| values.get(most)) {
        let fault = format!("{} is a word too many for {}", quote(extra.text()), quote(name.text()));
        loader
            .refuse(&INVALID_SETTING, extra.place(), &fault)
            .help("Give each plugin and option a line of its own.");
        return false;
    }
    if values.len() < least {
        loader.refuse(&INVALID_SETTING, name.place(), &format!("{} lacks a value", quote(name.text())));
        return false;
    }
    values.iter().zip(kinds).all(|(value, kind)| kind.check(name.text(), value, loader))
}
