use super::*;
use crate::base::{Place, Replacement};
use crate::input::Excerpt;

fn tree(text: &str) -> Tree {
    parse(&Excerpt::of_file(text.to_owned(), 0)).unwrap()
}

fn spelt(text: &str, place: Place) -> &str {
    &text[place.span.start..place.span.end]
}

fn scalars<'a>(text: &'a str, node: Node, found: &mut Vec<&'a str>) {
    if node.raw_text().is_some() {
        found.push(spelt(text, node.place()));
    }
    node.items().chain(node.fields()).for_each(|child| scalars(text, child, found));
}

#[track_caller]
fn check_scalars(text: &str, expected: &[&str]) {
    let mut found = Vec::new();
    scalars(text, tree(text).root(), &mut found);
    assert_eq!(found, expected);
}

#[track_caller]
fn check_edit(before: &str, edit: fn(Node) -> Option<Replacement>, after: &str) {
    let Replacement { span, text } = edit(tree(before).root()).unwrap();
    assert_eq!(format!("{}{text}{}", &before[..span.start], &before[span.end..]), after);
}

#[test]
fn every_style_of_scalar_has_its_exact_place() {
    check_scalars("--- # c\na: 1.30 # 1.30\nb: 'it''s'\nc: \"x\\\"y\"\n", &["1.30", "'it''s'", "\"x\\\"y\""]);
    check_scalars(
        "a: |- # c\n  # é\n\n  two\nb: one\n  more\nc: -1\n",
        &["|- # c\n  # é\n\n  two", "one\n  more", "-1"],
    );
    check_scalars("a:\n- \n- - 1\n  - 2\n- k:\n  nullable: null\n- 3\r\n", &["1", "2", "3"]);
    check_scalars("{\"a\":[1,true, {b: 2},],\"c\":null, d, e: [f: 0x6e]}", &["1", "true", "2", "0x6e"]);
    check_scalars(
        "? a\n: !!str 1\nb: !vault x\nc: &n\nd: &m\n  &k e: 2\nf: *m\ng: 3",
        &["1", "x", "2", "2", "3"],
    );
}

#[test]
fn scalars_follow_yaml_1_1() {
    let tree = tree("[no, 'no', 010, 1_000, 1.30, 110.0, 1.2.3, ~, <token>, 10.x.x.x, 1e3]");
    let kinds: Vec<Kind> = tree.root().items().map(Node::kind).collect();
    use Kind::*;
    assert_eq!(kinds, [Bool, String, Int, Int, Float, Float, String, Absent, Blank, Blank, Float]);
    assert_eq!(tree.root().items().filter_map(Node::int).collect::<Vec<_>>(), [8, 1000, 110, 1000]);
}

#[test]
fn a_missing_field_has_its_own_path_and_its_parents_key() {
    let text = "spec:\n  subnets:\n  - name: a\n";
    let tree = tree(text);
    let missing = tree.root().at("spec.api").at("loadBalancer.class").place();
    assert_eq!(missing.path.as_deref(), Some("spec.api.loadBalancer.class"));
    assert_eq!(spelt(text, missing), "spec");
    assert_eq!(
        tree.root().at("spec.subnets").items().next().unwrap().at("cidr").path(),
        "spec.subnets[0].cidr"
    );
}

#[test]
fn the_last_key_wins_and_merges_are_no_repeats() {
    let tree = tree("base: &b {x: 1, y: 2}\nuse:\n  <<: *b\n  y: 3\nk: 1\nk: 2\n");
    let root = tree.root();
    assert_eq!(["use.x", "use.y", "k"].map(|path| root.at(path).str()), ["1", "3", "2"]);
    assert_eq!(root.at("use.x").path(), "use.x");
    assert_eq!(tree.repeated_keys().map(|(_, kept)| kept.path()).collect::<Vec<_>>(), ["k"]);
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let cause = |text: String| parse(&Excerpt::of_file(text, 0)).unwrap_err().cause;
    let levels = (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    assert_eq!(cause(format!("a0: &a0 x\n{}", levels.collect::<String>())), Cause::TooManyAliases);
    assert_eq!(cause("[".repeat(120) + &"]".repeat(120)), Cause::TooDeep);
}

#[test]
fn setting_a_field_keeps_the_style_around_it() {
    check_edit("a: 'x' # c\n", |root| root.at("a").set_string("z"), "a: 'z' # c\n");
    check_edit("a: 1.30\n", |root| root.at("a").set_string("1.30"), "a: \"1.30\"\n");
    check_edit(
        "a:\r\n  b: 1 # c\r\n",
        |root| root.at("a.c.d").set_string("z"),
        "a:\r\n  b: 1 # c\r\n  c:\r\n    d: z\r\n",
    );
    check_edit("a:\nb: 1", |root| root.at("a.c").set_string("z"), "a:\n  c: z\nb: 1");
    check_edit("{\"a\": {}}", |root| root.at("a.b.c").set_string("z"), "{\"a\": {\"b\": {\"c\": \"z\"}}}");
}

#[test]
fn a_field_takes_the_place_of_a_null() {
    check_edit("a: null # c\n", |root| root.at("a.b").set_string("z"), "a: {b: z} # c\n");
    check_edit("{\"a\": null}", |root| root.at("a.b").set_string("z"), "{\"a\": {\"b\": \"z\"}}");
}

#[test]
fn neither_a_block_nor_what_an_alias_shares_is_overwritten() {
    assert!(tree("a:\n- 1\n").root().at("a").set_yaml("[2]").is_none());
    assert!(tree("a: &x {b: 1}\nc: *x\n").root().at("c.b").set_string("z").is_none());
}

#[test]
fn removing_a_field_takes_its_lines() {
    check_edit("a: 1\r\nb:\r\n  c: 2 # c\r\nd: 3", |root| root.at("b").remove(), "a: 1\r\n# c\r\nd: 3");
    check_edit("a: 1\nb: 2", |root| root.at("a").remove(), "b: 2");
    check_edit("a:\n  b: 2\n", |root| root.at("a.b").remove(), "a: {}\n");
    check_edit("- a: 1\n  b: 2\n", |root| root.items().next()?.at("a").remove(), "- b: 2\n");
    check_edit("{a: 1, b: 2}", |root| root.at("b").remove(), "{a: 1}");
}

#[test]
fn removing_a_field_keeps_its_comments_or_is_not_offered() {
    check_edit("a: 1 # x\n# y\nb: 2", |root| root.at("a").remove(), "# x\n# y\nb: 2");
    check_edit("a: # x\n  # y\n  b: 2 # z\n", |root| root.at("a.b").remove(), "a: {}\n  # x\n  # y\n  # z\n");
    check_edit("a: 1\nb:\n  c: '# &'\n  d: | # x\n    # text\n", |root| root.at("b").remove(), "a: 1\n# x\n");
    for text in ["{a: 1, # x\n b: 2}", "a: &n 1\nb: *n\n"] {
        assert_eq!(tree(text).root().at("a").remove(), None, "{text}");
    }
}

#[test]
fn adding_a_field_leaves_a_block_of_text_as_it_is() {
    check_edit(
        "a:\n  b: |+\n    x\n\n",
        |root| root.at("a.c").set_string("z"),
        "a:\n  c: z\n  b: |+\n    x\n\n",
    );
}

#[test]
fn changes_that_meet_are_made_in_turn() {
    let changed = |text: &str, changes: &[(&str, Change)]| {
        let tree = tree(text);
        let changes: Vec<_> = changes.iter().map(|&(path, change)| (tree.root().at(path), change)).collect();
        let mut text = text.to_owned();
        for edit in change_together(&changes).into_iter().rev().map(Option::unwrap) {
            text.replace_range(edit.span.start..edit.span.end, &edit.text);
        }
        text
    };
    let (set, remove) = (Change::SetString("z"), Change::Remove);
    assert_eq!(changed("a:\n  b:\n", &[("c", set), ("a.b", set)]), "a:\n  b: z\nc: z\n");
    assert_eq!(changed("a: 1\n", &[("b.c", set), ("b.d", set)]), "a: 1\nb:\n  c: z\n  d: z\n");
    assert_eq!(changed("a: {}\n", &[("a.b", set), ("a.c", set)]), "a: {c: z, b: z}\n");
    assert_eq!(changed("a:\n  b: 1\n  c: 2\n", &[("a.b", remove), ("a.c", remove)]), "a: {}\n");
    let around = [("f", set), ("a", set), ("b.d", remove), ("b.e", remove)];
    assert_eq!(changed("a: 100\nb: {c: 1, d: 2, e: 3}\nf: 100\n", &around), "a: z\nb: {c: 1}\nf: z\n");
}

/// The text at each scalar's place, less white space and quoting, is its value.
fn misplaced(text: &str, node: Node) -> Option<String> {
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
    let at = spelt(text, node.place());
    let body = if at.starts_with(['|', '>']) { at.split_once('\n').map_or("", |(_, body)| body) } else { at };
    let value_is_off =
        node.raw_text().is_some_and(|value| !at.contains('\\') && letters(body) != letters(value));
    let key = spelt(text, node.key_place());
    let key_is_off = !node.key().is_empty() && !key.contains('\\') && letters(key) != letters(node.key());
    if value_is_off || key_is_off {
        return Some(format!("{} is placed at {key:?} and {at:?}", node.path()));
    }
    node.items().chain(node.fields()).find_map(|child| misplaced(text, child))
}

#[test]
fn places_are_exact_in_any_mix_of_syntax() {
    #[rustfmt::skip]
    const PARTS: &[&str] = &[
        "\n", "\n", "\n  ", "\n  ", "\n    ", "\r\n", " ", "- ", "- ", "a: ", "b:", "c: ", "é: ", "\"q\": ", "k: ", "1", "2.50", "true",
        "null", "~", "x", "y z", "-1", "''", "'s t'", "\"d\"", "[", "]", "{", "}", ", ", " # c: 1", "&n ", "*n ", "!!str ", "!t ", "|", ">-",
    ];
    let mut seed = 1u64;
    let mut next = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let (mut parsed, mut failures) = (0, Vec::new());
    for _ in 0..20_000 {
        let text: String = (0..3 + next(12)).map(|_| PARTS[next(PARTS.len())]).collect();
        if let Ok(tree) = parse(&Excerpt::of_file(text.clone(), 0)) {
            parsed += 1;
            failures.extend(misplaced(&text, tree.root()).map(|failure| format!("{text:?}: {failure}")));
        }
    }
    assert!(parsed > 1000);
    assert_eq!(failures, [""; 0]);
}
