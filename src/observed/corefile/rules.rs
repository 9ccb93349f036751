//! What loading a Corefile can find.

use indoc::indoc;

use crate::base::{Example, Rule, Severity, Suspect};

pub static RULES: &[&Rule] = &[&SYNTAX, &UNKNOWN_PLUGIN, &INVALID_SETTING, &DUPLICATE, &MISREAD, &NOT_LOADED];

pub static SYNTAX: Rule = Rule {
    id: "coredns/syntax",
    title: "Malformed Corefile",
    severity: Severity::Error,
    summary: "A brace, zone or import keeps CoreDNS from reading its Corefile.",
    explanation: indoc! {"
        A Corefile is a list of server blocks: zones, `{`, one plugin to a line, and `}`. A brace
        counts only as a word of its own. A plugin's `{` belongs on the plugin's line, and a block's
        `}` on a line of its own. Blocks do not nest.

        With `reload`, a running CoreDNS logs a broken edit and keeps the old Corefile. The fault then
        shows at the next restart, which may be weeks later.
    "},
    faulty: Example::of(".:53 {\n    health{\n        lameduck 5s\n    }\n    forward . 192.0.2.53\n}\n"),
    sound: Example::of(".:53 {\n    health {\n        lameduck 5s\n    }\n    forward . 192.0.2.53\n}\n"),
    suspect: Some(Suspect::Corefile),
    has_fix: true,
    upstream: "CoreDNS: `Parse` in `coredns/caddy/caddyfile`",
    ..Rule::usual()
};

pub static UNKNOWN_PLUGIN: Rule = Rule {
    id: "coredns/unknown-plugin",
    title: "Unknown CoreDNS plugin",
    severity: Severity::Error,
    summary: "The Corefile names a plugin that this CoreDNS does not have.",
    explanation: indoc! {"
        CoreDNS exits at a plugin that was not compiled into it. `proxy` and `federation` have been
        removed, and the node-local cache is built with only a few plugins.

        A name that is no near miss of a known one may belong to a custom build. That is a warning,
        or a note for a well-known external plugin, unless the input shows a stock image.
    "},
    faulty: Example::of(".:53 {\n    cahce 30\n    forward . 192.0.2.53\n}\n"),
    sound: Example::of(".:53 {\n    cache 30\n    forward . 192.0.2.53\n}\n"),
    suspect: Some(Suspect::Corefile),
    has_fix: true,
    upstream: "CoreDNS: `directive` in `coredns/caddy/caddyfile`",
    ..Rule::usual()
};

pub static INVALID_SETTING: Rule = Rule {
    id: "coredns/invalid-setting",
    title: "Invalid plugin setting",
    severity: Severity::Error,
    summary: "A plugin refuses one of its arguments or options.",
    explanation: indoc! {"
        Each plugin checks its own line and the options in its braces, and CoreDNS exits at the
        first that fails. Durations need a unit, and options come and go between releases.

        The release is taken from an image tag, from `toolVersion` as `coredns`, or from the
        Kubernetes version. Where it is only likely, an option that is too new is a warning.
    "},
    faulty: Example::of(".:53 {\n    forward . 192.0.2.53 {\n        expire 10\n    }\n}\n"),
    sound: Example::of(".:53 {\n    forward . 192.0.2.53 {\n        expire 10s\n    }\n}\n"),
    suspect: Some(Suspect::Corefile),
    has_fix: true,
    upstream: "CoreDNS: `setup` in each plugin's folder",
    ..Rule::usual()
};

pub static DUPLICATE: Rule = Rule {
    id: "coredns/duplicate",
    title: "Duplicate zone or plugin",
    severity: Severity::Error,
    summary: "A zone has two server blocks, or a block has a plugin twice.",
    explanation: indoc! {"
        CoreDNS exits if two blocks serve one zone on one address and port, however the zone is
        spelt. Plugins such as `hosts`, `cache` and `kubernetes` may appear once in a block, and so
        may `forward` before CoreDNS 1.9.4.

        Imports count. An `.override` key of `coredns-custom` lands inside the main block, which on
        k3s already has `hosts`. A `.server` key cannot define the root zone again.
    "},
    faulty: Example::of(".:53 {\n    forward . 192.0.2.53\n}\n. {\n    forward . 192.0.2.54\n}\n"),
    sound: Example::of(".:53 {\n    forward . 192.0.2.53\n}\ncorp.example {\n    forward . 192.0.2.54\n}\n"),
    suspect: Some(Suspect::Corefile),
    upstream: "CoreDNS: `InspectServerBlocks` in `core/dnsserver`",
    ..Rule::usual()
};

pub static MISREAD: Rule = Rule {
    id: "coredns/misread",
    title: "CoreDNS misreads a word",
    severity: Severity::Warning,
    summary: "CoreDNS starts, but takes a word for something that was not meant.",
    explanation: indoc! {"
        Nearly any word is a valid zone, so many typos start without an error and do nothing:

        - `*.corp.example`, `a.example,b.example` and `corp.example:53{` are zones that no name is in.
          Before CoreDNS 1.14.7, so is a zone with a capital letter.
        - The port in `corp.example:8600` is where CoreDNS listens, so pods never reach that block.
        - `cache 30s` caches the zone `30s`, and `forward 192.0.2.1 192.0.2.2` forwards the zone `192.0.2.1`.
        - In `hosts`, a line that is no option is an entry, and an entry with no address is skipped.
        - A `rewrite` sees names with their final dot, and adds a dot to a prefix.
        - A template's record is only parsed when a query reaches it.
    "},
    faulty: Example::of(
        "*.corp.example:53 {\n    forward . 192.0.2.53\n}\n.:53 {\n    forward . 192.0.2.54\n}\n",
    ),
    sound: Example::of(
        "corp.example:53 {\n    forward . 192.0.2.53\n}\n.:53 {\n    forward . 192.0.2.54\n}\n",
    ),
    suspect: Some(Suspect::Corefile),
    has_fix: true,
    upstream: "CoreDNS: `OriginsFromArgsOrServerBlock` in `plugin`",
    ..Rule::usual()
};

pub static NOT_LOADED: Rule = Rule {
    id: "coredns/not-loaded",
    title: "CoreDNS never loads these settings",
    severity: Severity::Warning,
    summary: "A ConfigMap holds DNS settings that CoreDNS never reads.",
    explanation: indoc! {"
        CoreDNS reads its Corefile and what that imports. k3s and AKS import the keys of
        `coredns-custom` that end in `.server` or `.override`. Most other installers import nothing,
        so that ConfigMap has no effect there.

        `stubDomains` in the `kube-dns` ConfigMap is read by kube-dns and by the node-local cache,
        but not by CoreDNS.
    "},
    faulty: Example::of(indoc! {"
        kind: ConfigMap
        metadata: {name: coredns-custom}
        data:
          corp.conf: |
            corp.example:53 {
                forward . 192.0.2.53
            }
    "}),
    sound: Example::of(indoc! {"
        kind: ConfigMap
        metadata: {name: coredns-custom}
        data:
          corp.server: |
            corp.example:53 {
                forward . 192.0.2.53
            }
    "}),
    suspect: Some(Suspect::Corefile),
    has_fix: true,
    upstream: "CoreDNS: `doImport` in `coredns/caddy/caddyfile`",
    ..Rule::usual()
};

/// Its check in `rules` lists it, and finds the upstreams that are missing rather than refused.
pub static NO_UPSTREAM: Rule = Rule {
    id: "coredns/no-upstream",
    title: "CoreDNS has no upstream",
    severity: Severity::Warning,
    summary: "CoreDNS has no usable upstream for names outside the cluster.",
    explanation: indoc! {"
        CoreDNS does not resolve outside names by itself. Without `forward .` it fails them all,
        which suits only a cluster that is meant to be cut off. A `forward` with no upstream stops
        it from starting, and is an error.

        Write each upstream as an address, or as the path of a resolv.conf. CoreDNS refuses a host
        name before 1.14.4, and from then on looks it up once, as it starts.
    "},
    faulty: Example::of(".:53 {\n    kubernetes cluster.local in-addr.arpa\n    cache 30\n}\n"),
    sound: Example::of(
        ".:53 {\n    kubernetes cluster.local in-addr.arpa\n    forward . /etc/resolv.conf\n}\n",
    ),
    suspect: Some(Suspect::Corefile),
    upstream: "CoreDNS: `HostPortOrFile` in `plugin/pkg/parse`",
    has_fix: true,
    ..Rule::usual()
};
