//! The patches in a `talconfig.yaml`. Each is text, or `@` and a file's path.

use super::Input;
use crate::base::Findings;
use crate::base::wording::list;
use crate::input::yaml::{self, Kind, Node, Tree};
use crate::input::{self, Excerpt, joined_path};

/// A file is parsed again for each mention, so both are bounded. Real ones have a dozen short patches.
const MAX_FILES: usize = 64;
const MAX_FILE_BYTES: usize = 32 << 10;

/// The merge patches that can be read, in order. Says which others are taken to change nothing.
pub fn read(lists: &[Node], input: &Input, findings: &mut Findings) -> Vec<Tree> {
    let own_name = &input.sources.files[input.own[0].from.file].name;
    let (mut trees, mut unread, mut files) = (Vec::new(), Vec::new(), 0);
    for item in lists.iter().flat_map(|list| list.items()) {
        let (name, text) = match item.raw_text().and_then(|text| text.strip_prefix('@')) {
            Some(path) => {
                files += 1;
                let wanted = joined_path(&joined_path(own_name, ".."), path);
                (path.to_owned(), if files <= MAX_FILES { file_at(&wanted, input) } else { None })
            }
            None => (item.path(), input::embedded(item)),
        };
        match text.and_then(|text| merge_patches(&text)) {
            Some(mut patches) => trees.append(&mut patches),
            None => unread.push(name),
        }
    }
    if !unread.is_empty() {
        let text = format!(
            "These patches are not in the input, or are templates or JSON patches, and are taken to change no address or DNS \
             setting: {}.",
            list(unread, "and")
        );
        findings.assume(text, None);
    }
    trees
}

fn file_at(path: &str, input: &Input) -> Option<Excerpt> {
    let base_name = path.rsplit('/').next()?;
    let mut files = input.sources.files.iter().filter(|file| file.name.ends_with(base_name));
    let text = &files.find(|file| joined_path("", &file.name) == path)?.text;
    (text.text().len() <= MAX_FILE_BYTES).then(|| text.clone())
}

fn merge_patches(text: &Excerpt) -> Option<Vec<Tree>> {
    let mut trees = Vec::new();
    for part in text.text().split("\n---") {
        let mut tree = yaml::parse(&text.slice(text.range_of(part))).ok()?;
        tree.is_fragment = true;
        match tree.root().kind() {
            Kind::Map => trees.push(tree),
            Kind::Absent => {}
            _ => return None,
        }
    }
    Some(trees)
}
