//! Gathers what the installers and readers tell the splitter, which knows none of them.

use crate::input::Vocabulary;
use crate::{installers, observed};

pub fn vocabulary() -> Vocabulary {
    let (programs, api_groups) = (installers::programs().collect(), installers::api_groups().collect());
    Vocabulary::new(programs, api_groups, installers::is_whole, observed::FORMS)
}

#[cfg(test)]
mod tests {
    use super::vocabulary;
    use crate::base::Findings;
    use crate::input::read;
    use crate::request::File;

    /// All forms compete for each sample, so this also fails where a new one takes another's lines.
    #[test]
    fn each_form_takes_its_own_samples_whole_and_no_others() {
        let vocabulary = vocabulary();
        for recogniser in vocabulary.forms() {
            let form = recogniser.form;
            let texts_in = |sample: &str| {
                let (_, pieces) = read(&[File::new("paste", sample)], &vocabulary, &mut Findings::default());
                let texts = pieces.iter().filter_map(|piece| piece.text_of(form));
                texts.map(|text| text.text().to_owned()).collect::<Vec<_>>()
            };
            assert!(!recogniser.own.is_empty() && !recogniser.not_own.is_empty(), "{form:?} lacks samples");
            for sample in recogniser.own {
                assert_eq!(texts_in(sample), [*sample], "{form:?}");
            }
            for sample in recogniser.not_own {
                assert_eq!(texts_in(sample), [""; 0], "{form:?}");
            }
        }
    }
}
