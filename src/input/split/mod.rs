//! Splits each file into pieces, telling their forms by content.

use std::rc::Rc;

use super::yaml::{self, Kind, Node, Tree};
use super::{CommandLine, Content, Document, Excerpt, Form, Piece, Provenance, Sources};
use super::{certificate, corefile, prototext, resolv_conf};
use crate::base::{Example, Findings, Rule, Severity, Span};
use crate::request::File;

pub static RULES: &[&Rule] = &[&YAML_SYNTAX, &NOT_UNDERSTOOD];

static YAML_SYNTAX: Rule = Rule {
    id: "yaml/syntax",
    severity: Severity::Error,
    summary: "The text is not well-formed YAML.",
    explanation: "No program can load the document until this is mended.",
    faulty: Example::of("kind: Pod\nspec: [\n"),
    sound: Example::of("kind: Pod\nspec: {}\n"),
};

static NOT_UNDERSTOOD: Rule = Rule {
    id: "input/not-understood",
    severity: Severity::Error,
    summary: "Nothing in the input was recognised.",
    explanation: "Paste a cluster spec, a kubelet configuration or a resolv.conf.",
    faulty: Example::of("hello\n"),
    sound: Example::of("nameserver 192.0.2.1\n"),
};

pub fn read(files: &[File], findings: &mut Findings) -> (Sources, Vec<Piece>) {
    let sources = Sources::new(files);
    let mut splitter = Splitter { pieces: Vec::new(), findings };
    for (file, source) in sources.files.iter().enumerate() {
        let from = Provenance { file, in_whole_file: true, ..Provenance::default() };
        if source.name.ends_with("resolv.conf") {
            splitter.push(&from, source.span, Content::Text(Form::ResolvConf, source.text.clone()));
        } else {
            splitter.text(&source.text, &from);
        }
    }
    (sources, splitter.pieces)
}

/// Makes sure that what was not understood never looks fine.
pub fn account_for_unread(_pieces: &[Piece], sources: &Sources, findings: &mut Findings) {
    if findings.readings.is_empty() && findings.list.is_empty() {
        let span = sources.files.first().map_or(Span::default(), |file| file.text.whole());
        findings.add(
            &NOT_UNDERSTOOD,
            span.into(),
            "Expected a cluster spec, a kubelet configuration or a resolv.conf.",
        );
    }
}

struct Splitter<'f> {
    pieces: Vec<Piece>,
    findings: &'f mut Findings,
}

impl Splitter<'_> {
    fn push(&mut self, from: &Provenance, span: Span, content: Content) {
        self.pieces.push(Piece { id: self.pieces.len(), span, from: from.clone(), content });
    }

    fn text(&mut self, text: &Excerpt, from: &Provenance) {
        let forms: [(Form, fn(&str) -> bool); 4] = [
            (Form::ResolvConf, resolv_conf::starts_at),
            (Form::Corefile, corefile::starts_at),
            (Form::Certificate, certificate::starts_at),
            (Form::ProtoText, prototext::starts_at),
        ];
        let first = text
            .text()
            .lines()
            .find(|line| !line.trim().is_empty() && !line.starts_with(['#', ';']))
            .unwrap_or("");
        let rest = &text.text()[text.range_of(first).start..];
        if let Some((form, _)) = forms.iter().find(|(_, starts_at)| starts_at(rest)) {
            self.push(from, text.whole(), Content::Text(*form, text.clone()));
        } else if first.starts_with(['%', '{'])
            || first.starts_with("---")
            || first.split(' ').any(|word| word.ends_with(':'))
        {
            self.documents(text, from);
        } else {
            self.commands(text, from);
        }
    }

    fn commands(&mut self, text: &Excerpt, from: &Provenance) {
        let mut start = 0;
        for line in text.text().lines().filter(|line| !line.ends_with('\\')) {
            let end = text.range_of(line).end;
            let command = CommandLine::parse(&text.slice(start..end));
            self.push(from, command.span(), Content::Command(Rc::new(command)));
            start = end;
        }
    }

    fn documents(&mut self, text: &Excerpt, from: &Provenance) {
        let separators =
            text.text().lines().filter(|line| line.starts_with("---")).map(|line| text.range_of(line));
        let mut start = 0;
        for separator in separators.chain(std::iter::once(text.text().len()..text.text().len())) {
            let part = text.slice(start..separator.start);
            start = separator.end;
            match yaml::parse(&part) {
                Ok(tree) if tree.root().is_present() => {
                    let is_fragment =
                        !tree.root().get("kind").is_present() && !tree.root().get("version").is_present();
                    let mut tree: Tree = tree;
                    tree.is_fragment = is_fragment;
                    self.document(Document { tree: Rc::new(tree), root: 0 }, from);
                }
                Ok(_) => {}
                Err(fault) => {
                    _ = self.findings.add(
                        &YAML_SYNTAX,
                        part.span(fault.offset..fault.offset).into(),
                        "This is not YAML.",
                    )
                }
            }
        }
    }

    fn document(&mut self, document: Document, from: &Provenance) {
        let root = document.root();
        match document.kind() {
            "List" => root
                .get("items")
                .items()
                .for_each(|item| self.document(Document { root: item.id(), ..document.clone() }, from)),
            "ConfigMap" => root.get("data").fields().for_each(|value| self.embedded(value, from)),
            _ => self.push(from, root.extent().span, Content::Document(document.clone())),
        }
    }

    fn embedded(&mut self, value: Node, from: &Provenance) {
        let text = &value.tree().text;
        let Some((_, body)) =
            text.text()[value.range()].split_once('\n').filter(|_| value.kind() == Kind::String)
        else {
            return;
        };
        let from =
            Provenance { in_whole_file: false, config_map_key: Some(value.key().to_owned()), ..from.clone() };
        self.text(&text.slice(text.range_of(body)), &from);
    }
}
