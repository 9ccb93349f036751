//! The file that `echo "..." > file` writes, which is a here-document in another spelling.

use crate::base::among;
use crate::input::Excerpt;
use crate::input::command::program_name;
use crate::input::lines::Rewriter;

/// What `echo` or `printf` prints, if these words run one of them and it is several lines. A single
/// line is seldom all of a file.
pub fn printed_lines(words: &[Excerpt]) -> Option<Excerpt> {
    let start = words.iter().position(|word| word.text() != "sudo")?;
    let program = program_name(words[start].text());
    let mut arguments = &words[start + 1..];
    let mut reads_escapes = program == "printf";
    while let [option, more @ ..] = arguments
        && among("-e -n -en -ne", option.text())
    {
        reads_escapes |= option.text().contains('e');
        arguments = more;
    }
    let is_format = program == "printf" && arguments.first()?.text().contains('%');
    if !among("echo printf", program) || is_format {
        return None;
    }
    // A fix that adds a line or a quote could end the shell's string.
    let mut text = Excerpt::default();
    for word in arguments {
        if !text.text().is_empty() {
            text.push_text(" ", word.span(0..0));
        }
        text.push_slice(word, 0..word.text().len());
    }
    if reads_escapes {
        text = with_line_ends(&text);
    }
    if text.text().trim().contains('\n') { Some(text) } else { None }
}

fn with_line_ends(text: &Excerpt) -> Excerpt {
    let mut unescaped = Rewriter::new(text);
    for escape in text.text().matches("\\n") {
        unescaped.put(escape, "\n");
    }
    unescaped.finish()
}
