//! The line in which kubeadm says what it has signed the API server's certificate for.

use super::{Contents, Item, San, is_masked};
use crate::input::{Excerpt, Form, Recogniser, first_line};

/// Its other certificates have such lines too: `etcd/server`, `etcd/peer`.
const NAMES: &str = "] apiserver serving cert is signed for DNS names [";

pub static RECOGNISER: Recogniser = Recogniser {
    form: Form::Certificate,
    starts: |rest| first_line(rest).contains(NAMES),
    #[cfg(test)]
    own: &["[certs] apiserver serving cert is signed for DNS names [cp1 kubernetes] and IPs [10.96.0.1]"],
    #[cfg(test)]
    not_own: &[
        "[certs] etcd/server serving cert is signed for DNS names [cp1 localhost] and IPs [127.0.0.1]",
    ],
    ..Recogniser::BARE
};

pub fn parse(text: &Excerpt) -> Vec<Item> {
    text.text().lines().filter_map(|line| read_line(text, line)).map(Item::Certificate).collect()
}

fn read_line(text: &Excerpt, line: &str) -> Option<Contents> {
    let (_, lists) = line.split_once(NAMES)?;
    let (names, addresses) = lists.split_once("] and IPs [").unwrap_or((lists, ""));
    let mut contents = Contents {
        span: text.span(text.range_of(lists.trim_end())),
        common_name: "kube-apiserver".to_owned(),
        hides_names: addresses.is_empty(),
        hides_addresses: !addresses.contains(']'),
        ..Contents::default()
    };
    let span = |word: &str| text.span(text.range_of(word));
    for name in names.trim_end_matches(']').split_whitespace() {
        if is_masked(name) || name.contains(['[', ']']) {
            contents.hides_names = true;
        } else {
            contents.sans.push(San::name(name, span(name)));
        }
    }
    for address in addresses.split(']').next()?.split_whitespace() {
        let san = San::address(address, span(address));
        contents.hides_addresses |= san.is_none();
        contents.sans.extend(san);
    }
    Some(contents)
}
