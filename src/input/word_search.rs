//! Finds any of many words in one pass: a table says which of them could start at each byte.

pub struct WordSearch {
    /// The words, spread over the bits of a mask.
    words: Vec<Vec<String>>,
    /// For each of a word's first three letters, and each byte, the words that have it there.
    by_letter: [[u64; 256]; 3],
}

impl WordSearch {
    /// Each word is in lower case, and has three letters or more.
    pub fn new(words: &[&str]) -> WordSearch {
        let mut search = WordSearch { words: vec![Vec::new(); u64::BITS as usize], by_letter: [[0; 256]; 3] };
        for (index, &word) in words.iter().enumerate() {
            let bit = index % search.words.len();
            for (masks, letter) in search.by_letter.iter_mut().zip(word.bytes()) {
                masks[usize::from(letter)] |= 1 << bit;
                masks[usize::from(letter.to_ascii_uppercase())] |= 1 << bit;
            }
            search.words[bit].push(word.to_owned());
        }
        search
    }

    /// In any case.
    pub fn is_in(&self, mut text: &[u8]) -> bool {
        let [firsts, seconds, thirds] = &self.by_letter;
        while let [first, rest @ ..] = text
            && let [second, third, ..] = rest
        {
            let mut hopeful = firsts[*first as usize] & seconds[*second as usize] & thirds[*third as usize];
            while hopeful != 0 {
                let is_here = |word: &String| {
                    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
                };
                if self.words[hopeful.trailing_zeros() as usize].iter().any(is_here) {
                    return true;
                }
                hopeful &= hopeful - 1;
            }
            text = rest;
        }
        false
    }
}
