//! `resolvectl status`, as the file that systemd-resolved writes from it for the kubelet.

use super::machine::Whereabouts;
use super::resolv_file::ResolvFile;
use super::{Context, Observed, Reader};
use crate::base::net::{self, LeadingZeros};
use crate::base::{Findings, Origin, Set, Sourced, Token};
use crate::cluster::{ResolvLists, UPLINK_PATH};
use crate::input::resolv_conf::{Line, NAMESERVER};
use crate::input::{Excerpt, Form, Next, Piece, Recogniser, first_line, starts_with_any};

pub static READER: Reader = Reader { read, rules: &[] };

const FORM: Form = Form::Other("resolvectl status");

pub static RECOGNISER: Recogniser = Recogniser {
    form: FORM,
    starts,
    continues,
    is_promised: |line, from| from.is_output_of("resolvectl systemd-resolve") && is_setting(line),
    #[cfg(test)]
    own: &[
        "Global\n       Protocols: -LLMNR\nresolv.conf mode: stub\n\nLink 2 (eth0)\nCurrent Scopes: DNS",
        "Link 2 (eth0)\n  DNS Servers: 192.0.2.1\n               192.0.2.2",
        "Global:\nLink 2 (eth0): 192.0.2.1",
    ],
    #[cfg(test)]
    not_own: &["Global\nsettings come next", "Link 2 is down"],
    ..Recogniser::BARE
};

const SETTINGS: &[&str] = &[
    "Protocols",
    "resolv.conf mode",
    "Current ",
    "DNS Servers",
    "DNS Domain",
    "DNSSEC ",
    "DNSOverTLS",
    "Fallback DNS",
    "Default Route",
    "DefaultRoute",
    "LLMNR",
    "MulticastDNS",
];

fn starts(rest: &str) -> bool {
    let line = first_line(rest).trim_end();
    if line.starts_with("Global") && is_heading(line) {
        let next = rest.lines().skip(1).take(2).map(str::trim).find(|next| !next.is_empty());
        return next.is_some_and(|next| is_setting(next) || is_heading(next));
    }
    is_heading(line)
}

fn continues(next: &Next) -> bool {
    let line = next.line.content;
    let is_wrapped = next.line.indent > 8 && !next.follows_blank;
    is_setting(line) || is_wrapped || (is_heading(line) && line.starts_with("Link"))
}

fn is_heading(line: &str) -> bool {
    let Some(link) = line.strip_prefix("Link ") else {
        return line == "Global" || line.starts_with("Global:");
    };
    link.split_once(" (").is_some_and(|(index, name)| index.parse::<u32>().is_ok() && name.contains(')'))
}

fn is_setting(line: &str) -> bool {
    starts_with_any(line, SETTINGS)
}

/// The Global block, or a link's.
#[derive(Default)]
struct Scope<'t> {
    is_link: bool,
    /// `None` in releases that do not print it.
    is_default_route: Option<bool>,
    servers: Vec<&'t str>,
    fallbacks: Vec<&'t str>,
    domains: Vec<&'t str>,
}

impl Scope<'_> {
    /// A link that has only `~` domains is asked for those alone, and the file cannot say so.
    fn serves_all_names(&self) -> bool {
        let only_routes =
            self.domains.iter().any(|domain| domain.starts_with('~')) && !self.domains.contains(&"~.");
        !self.is_link || self.is_default_route.unwrap_or(!only_routes)
    }
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Some(text) = piece.text_of(FORM) else { return };
    let from = Whereabouts::of(piece, context.sources);
    let is_the_file =
        |file: &ResolvFile| file.path.as_deref() == Some(UPLINK_PATH) && file.from.host == from.host;
    let reading = findings.identify(piece.id, "resolvectl status");
    if observed.resolv_files.iter().take(256).any(|file| is_the_file(file) && !file.is_predicted) {
        reading.note("The file that it leads to is pasted too, and that is checked.");
        return;
    }
    reading.note(format!("It is read as `{UPLINK_PATH}`, which systemd-resolved writes from it."));
    let lists = lists_of(text, &scopes(text.text()));
    let line_of = |server: &Sourced<String>| {
        let place = server.place.clone().unwrap_or_default();
        let values = vec![Token::new(&server.value, place.clone())];
        Line { keyword: Token::new(NAMESERVER, place), values, lone_return: None, removal: None }
    };
    observed.resolv_files.push(ResolvFile {
        place: piece.span.into(),
        from,
        is_pods: false,
        is_predicted: true,
        path: Some(UPLINK_PATH.to_owned()),
        pod_name: None,
        is_partial: piece.from.is_cut
            || !text.text().trim_start().starts_with("Global\n")
            || !text.text().contains("Link "),
        text: String::new(),
        lines: lists.nameservers.iter().map(line_of).collect(),
        hidden_line: None,
        lists,
        dropped: Vec::new(),
    });
}

fn scopes(text: &str) -> Vec<Scope<'_>> {
    let mut scopes = vec![Scope::default()];
    let mut label = "";
    for line in text.lines().map(str::trim) {
        let mut values = line;
        if is_heading(line) {
            scopes.push(Scope { is_link: line.starts_with("Link"), ..Scope::default() });
            // `resolvectl dns` and `resolvectl domain` print their values behind the heading.
            values = line.split_once(": ").map_or("", |(_, values)| values);
            let is_server = values.split(' ').next().and_then(server_address).is_some();
            label = if is_server { "DNS Servers" } else { "DNS Domain" };
        } else if let Some(setting) = SETTINGS.iter().find(|setting| line.starts_with(**setting)) {
            label = setting;
            values = line[setting.len()..].trim_start_matches(':');
        }
        let Some(scope) = scopes.last_mut() else { continue };
        let words = values.split_whitespace();
        match label {
            "DNS Servers" => scope.servers.extend(words),
            "Fallback DNS" => scope.fallbacks.extend(words),
            "DNS Domain" => scope.domains.extend(words),
            "Protocols" if values.contains("DefaultRoute") => {
                scope.is_default_route = Some(values.contains("+DefaultRoute"));
            }
            "Default Route" | "DefaultRoute" => scope.is_default_route = Some(values.ends_with("yes")),
            _ => {}
        }
    }
    scopes
}

fn lists_of(text: &Excerpt, scopes: &[Scope]) -> ResolvLists {
    let word = |word: &str| {
        Sourced::new(word.to_owned(), Origin::Set, "Shown by `resolvectl status`.").at(text.token(word).place)
    };
    let mut lists = ResolvLists::default();
    let mut seen = Set::default();
    for scope in scopes {
        if scope.serves_all_names() {
            lists.nameservers.extend(scope.servers.iter().copied().filter_map(server_address).map(word));
        }
        let searched = scope.domains.iter().filter(|domain| !domain.starts_with('~') && **domain != ".");
        lists
            .searches
            .extend(searched.filter(|domain| seen.insert((**domain).to_owned())).map(|domain| word(domain)));
    }
    if scopes.iter().all(|scope| scope.servers.is_empty()) {
        let fallbacks = scopes.iter().flat_map(|scope| &scope.fallbacks).copied();
        lists.nameservers.extend(fallbacks.filter_map(server_address).map(word));
    }
    lists
}

/// Without its `#name`. A resolv.conf has no way to name a port, so a server on another is left out.
fn server_address(word: &str) -> Option<&str> {
    let server = word.split('#').next()?;
    let is_address =
        |text: &&str| net::parse_ip(text.split('%').next().unwrap_or(text), LeadingZeros::Refused).is_some();
    Some(server)
        .filter(is_address)
        .or_else(|| Some(server.strip_suffix(":53")?.trim_matches(['[', ']'])).filter(is_address))
}
