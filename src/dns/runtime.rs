//! The file that the container runtime writes from the kubelet's lists.

use super::{PodResolv, Word};
use crate::observed::resolv_file::ResolvFile;
use crate::request::Runtime;

pub fn written_by(runtime: Runtime, resolv: &PodResolv, node_file: Option<&ResolvFile>) -> String {
    let text = file_text(resolv);
    match node_file {
        // Given nothing, CRI-O copies the node's own file, where containerd writes an empty one.
        Some(file) if text.is_empty() && runtime == Runtime::CriO => file.text.clone(),
        _ => text,
    }
}

pub fn file_text(resolv: &PodResolv) -> String {
    let mut text = String::new();
    push_line(&mut text, "search", &resolv.searches);
    for server in resolv.nameservers.chunks(1) {
        push_line(&mut text, "nameserver", server);
    }
    push_line(&mut text, "options", &resolv.options);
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
