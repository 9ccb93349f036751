//! Writes every rule's examples into a directory, as a corpus to start from.

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let directory = PathBuf::from(std::env::args().nth(1).expect("usage: seed DIRECTORY"));
    std::fs::create_dir_all(&directory)?;
    let examples = kubeplumb::rules().into_iter().flat_map(|rule| [rule.faulty.text, rule.sound.text]);
    examples.enumerate().try_for_each(|(index, text)| std::fs::write(directory.join(index.to_string()), text))
}
