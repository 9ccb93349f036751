//! The file that the container runtime writes from the kubelet's lists.

use super::{Dns, PodResolv, Word};
use crate::observed::Observed;
use crate::request::Runtime;

pub fn file_text(resolv: &PodResolv, runtime: Runtime, dns: &Dns, observed: &Observed) -> String {
    let mut text = String::new();
    push_line(&mut text, "search", &resolv.searches);
    resolv.nameservers.chunks(1).for_each(|server| push_line(&mut text, "nameserver", server));
    push_line(&mut text, "options", &resolv.options);
    if text.is_empty() && runtime == Runtime::CriO {
        // Given nothing, CRI-O copies the node's own file, where containerd writes an empty one.
        return dns
            .read_files
            .first()
            .map(|file| observed.resolv_files[file.index].text.clone())
            .unwrap_or_default();
    }
    text
}

fn push_line(text: &mut String, keyword: &str, words: &[Word]) {
    if words.is_empty() {
        return;
    }
    text.push_str(keyword);
    for word in words {
        text.push(' ');
        text.push_str(word.text());
    }
    text.push('\n');
}
