//! What the name of a key, flag, variable or header says of its value.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Name {
    /// Any literal under it is a secret of this kind.
    Secret(&'static str),
    /// Secrets and harmless words both stand under it, as under `key`. The value's look decides.
    Doubtful,
    /// A hash, certificate or public key: random to look at, and no secret.
    Public,
    /// An identifier, which may be a long hexadecimal number.
    Id,
    Other,
}

/// What one word of a name stands for.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    Secret(&'static str),
    Key,
    /// In front of "key", it makes a secret one.
    KeyPurpose,
    Doubtful,
    Public,
    Id,
    /// At the end, it only tells how the value is written: `client-key-data`.
    Encoding,
    /// At the end, it makes the name that of a fact about a secret: `tokenFile`.
    Attribute,
    /// At the start, it makes the name that of a switch or a reference: `--ask-pass`.
    Switch,
    Other,
}

/// Also found at the end of a word, for names such as `PGPASSWORD` and `bootstraptoken`.
const ENDINGS: &[(&str, &str)] = &[
    ("password", "password"),
    ("passwd", "password"),
    ("passphrase", "password"),
    ("token", "token"),
    ("secret", "secret"),
    ("apikey", "key"),
    ("authkey", "key"),
    ("accesskey", "key"),
    ("secretkey", "key"),
    ("sharedkey", "key"),
    ("privatekey", "private key"),
];

/// Longer text is no name.
const LONGEST: usize = 120;

pub fn classify(name: &str) -> Name {
    if name.len() > LONGEST {
        return Name::Other;
    }
    let (mut first, mut previous, mut last) = (None, Word::Other, Word::Other);
    let (mut mentions_secret, mut mentions_password, mut mentions_public) = (false, false, false);
    for word in words(name).map(meaning) {
        first.get_or_insert(word);
        mentions_secret |= matches!(word, Word::Secret(_) | Word::Key);
        mentions_password |= word == Word::Secret("password");
        mentions_public |= word == Word::Public;
        if word != Word::Encoding {
            previous = last;
            last = word;
        }
    }
    let ends_with = |ending: &str| {
        let letters = name.bytes().rev().filter(u8::is_ascii_alphabetic);
        letters.take(ending.len()).map(|letter| letter.to_ascii_lowercase()).eq(ending.bytes().rev())
    };
    match (previous, last) {
        (_, Word::Secret(_)) if first == Some(Word::Switch) || ends_with("pullsecret") => Name::Doubtful,
        (_, Word::Secret(what)) => Name::Secret(what),
        (_, Word::Key) if ends_with("certificatekey") => Name::Secret("certificate key"),
        (_, Word::Key) if ends_with("publickey") || ends_with("pubkey") => Name::Public,
        (_, Word::Key) if ends_with("authkey") => Name::Secret("key"),
        (Word::KeyPurpose | Word::Secret(_), Word::Key) => Name::Secret("key"),
        (_, Word::Doubtful) if ends_with("vpnauth") || ends_with("basicauth") => Name::Secret("secret"),
        (_, Word::Key | Word::Doubtful) => Name::Doubtful,
        (_, Word::Public) if mentions_password => Name::Secret("password"),
        (_, Word::Public) => Name::Public,
        (_, Word::Id) if ends_with("secretid") => Name::Doubtful,
        (_, Word::Id) => Name::Id,
        (_, Word::Attribute) => Name::Other,
        _ if mentions_secret => Name::Doubtful,
        _ if mentions_public => Name::Id,
        _ => Name::Other,
    }
}

/// By the last part of a path.
pub fn classify_path(path: &str) -> Name {
    classify(path.rsplit('/').next().unwrap_or(path))
}

/// The runs of letters, also parted where a capital starts a word: `API`, `Key` of `APIKey`.
fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    let mut rest = name.as_bytes();
    std::iter::from_fn(move || {
        rest = &rest[rest.iter().position(u8::is_ascii_alphabetic)?..];
        let capitals = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        let small = rest[capitals..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let (word, after) =
            rest.split_at(if capitals > 1 && small > 0 { capitals - 1 } else { capitals + small });
        rest = after;
        Some(word)
    })
}

#[rustfmt::skip]
fn meaning(word: &[u8]) -> Word {
    let mut buffer = [0; 16];
    let end = &word[word.len().saturating_sub(buffer.len())..];
    let lower = &mut buffer[..end.len()];
    lower.iter_mut().zip(end).for_each(|(lower, letter)| *lower = letter.to_ascii_lowercase());
    match &*lower {
        b"pass" | b"pw" | b"pwd" | b"pswd" | b"passwords" | b"passcode" | b"sshpass" | b"dbpass" | b"rootpw"
        | b"bindpw" | b"requirepass" | b"masterauth" | b"storepass" | b"keypass" => Word::Secret("password"),
        b"tokens" | b"ticket" | b"jwt" | b"pat" | b"cookie" => Word::Secret("token"),
        b"psk" | b"privkey" | b"credential" | b"credentials" | b"creds" | b"dockerconfigjson"
        | b"vpnauth" => Word::Secret("secret"),
        b"key" | b"keys" => Word::Key,
        b"private" | b"access" | b"api" | b"app" | b"application" | b"client" | b"account" | b"storage"
        | b"encryption" | b"master" | b"shared" | b"preshared" | b"signing" | b"license" | b"session"
        | b"ipsec" | b"unseal" | b"admin" | b"activation" | b"subscription" | b"setup" => Word::KeyPurpose,
        b"auth" | b"authorization" | b"secrets" | b"salt" | b"sig" | b"signature" | b"hmac" | b"sas"
        | b"encrypt" | b"bearer" | b"result" | b"pin" => Word::Doubtful,
        b"hash" | b"hashes" | b"sha" | b"md" | b"sum" | b"checksum" | b"checksums" | b"digest" | b"commit"
        | b"fingerprint" | b"thumbprint" | b"thumbprints" | b"etag" | b"integrity" | b"crt" | b"cert"
        | b"certificate" | b"ca" | b"cabundle" | b"authority" | b"pub" | b"pubkey" | b"publickey" => Word::Public,
        b"id" | b"ids" | b"uid" | b"uuid" | b"revision" | b"rev" | b"ref" | b"tag" | b"image" | b"version"
        | b"serial" | b"container" | b"sandbox" | b"name" | b"names" | b"hostname" => Word::Id,
        b"data" | b"value" | b"string" | b"text" | b"b" | b"base" | b"hex" | b"pem" | b"raw" | b"plain"
        | b"plaintext" | b"encoded" | b"content" | b"contents" | b"json" | b"wo" => Word::Encoding,
        b"file" | b"path" | b"dir" | b"url" | b"uri" | b"endpoint" | b"ttl" | b"type" | b"store" | b"stdin"
        | b"namespace" | b"arn" | b"algorithm" | b"mode" | b"issuer" | b"prefix" => Word::Attribute,
        b"ask" | b"no" | b"use" | b"enable" | b"disable" | b"skip" | b"with" | b"automount" | b"existing"
        | b"show" | b"print" | b"generate" | b"max" => Word::Switch,
        [.., b'd' | b'e' | b'n' | b't' | b'y'] if lower.len() >= 5 => {
            let ending = ENDINGS.iter().find(|(ending, _)| lower.ends_with(ending.as_bytes()));
            ending.map_or(Word::Other, |(_, what)| Word::Secret(what))
        }
        _ => Word::Other,
    }
}
