//! The flags of a command that take a secret: by their name, or by what they mean to one program.

use super::names::{Name, classify};
use super::values::{password_of, secret_under};

/// What the words of a command have shown it to be, where that gives a short flag its meaning.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Program {
    #[default]
    Other,
    K3s,
    /// It takes `user:password`.
    HttpClient,
    /// It takes a password only if that is joined to `-p`.
    MySql,
    /// `kubectl create secret` and the like.
    SecretMaker,
    /// It takes a password after this flag.
    PasswordAfter(&'static str),
}

impl Program {
    pub fn notice(&mut self, word: &str) {
        let name = word.rfind('/').map_or(word, |slash| &word[slash + 1..]);
        *self = match name {
            "k3s" | "rke2" | "get.k3s.io" | "agent" | "server" => Program::K3s,
            "curl" | "etcdctl" => Program::HttpClient,
            "mysql" | "mysqldump" | "mysqladmin" | "mariadb" => Program::MySql,
            "secret" | "secrets" | "put-parameter" => Program::SecretMaker,
            "login" | "sshpass" | "mongo" | "mongosh" | "mongodump" => Program::PasswordAfter("-p"),
            "redis-cli" | "valkey-cli" => Program::PasswordAfter("-a"),
            "ldapsearch" | "ldapadd" | "ldapmodify" => Program::PasswordAfter("-w"),
            "sqlcmd" | "ipmitool" => Program::PasswordAfter("-P"),
            _ => return,
        };
    }

    /// Whether the flag can take a secret, which spares looking for the value of any other.
    pub fn may_take_secret(self, flag: &str) -> bool {
        self.taken_by(flag).is_some()
    }

    /// The secret part of a flag's value, and its kind.
    pub fn secret_of<'v>(self, flag: &str, value: &'v str) -> Option<(&'v str, &'static str)> {
        let (name, part) = match self.taken_by(flag)? {
            Takes::Value(name) => (name, value),
            Takes::Login => (Name::Secret("password"), password_of(value)?),
            Takes::Entry => {
                let (_, literal) = value.split_once('=')?;
                (Name::Secret("value of a Secret"), super::lines::quoted(literal).unwrap_or(literal))
            }
        };
        Some((part, secret_under(name, part)?))
    }

    /// The password of a word such as `-phunter2`.
    pub fn joined_password(self, word: &str) -> Option<&str> {
        if self != Program::MySql {
            return None;
        }
        let password = super::lines::word(word.strip_prefix("-p")?);
        secret_under(Name::Secret("password"), password).map(|_| password)
    }

    fn taken_by(self, flag: &str) -> Option<Takes> {
        match (self, flag) {
            (Program::K3s, "-t") => Some(Takes::Value(Name::Secret("token"))),
            (Program::HttpClient, "-u" | "-U" | "-su" | "-ku" | "--user" | "--proxy-user") => {
                Some(Takes::Login)
            }
            (Program::SecretMaker, "--from-literal") => Some(Takes::Entry),
            (Program::SecretMaker, "--value" | "--body") => Some(Takes::Value(Name::Secret("secret"))),
            (Program::PasswordAfter(known), _) if flag == known => {
                Some(Takes::Value(Name::Secret("password")))
            }
            _ if !flag.starts_with('-') || flag.contains(['=', ' ']) => None,
            _ => match classify(flag) {
                name @ (Name::Secret(_) | Name::Doubtful) => Some(Takes::Value(name)),
                _ => None,
            },
        }
    }
}

enum Takes {
    Value(Name),
    /// `user:password`
    Login,
    /// `key=value`
    Entry,
}

/// Follows a command that a reader has split into words.
#[derive(Default)]
pub struct Arguments<'w> {
    program: Program,
    previous: &'w str,
}

impl<'w> Arguments<'w> {
    /// The secret part of the next word, and its kind.
    pub fn next(&mut self, word: &'w str) -> Option<(&'w str, &'static str)> {
        let previous = std::mem::replace(&mut self.previous, word);
        if !word.starts_with('-') {
            let secret = self.program.secret_of(previous, word);
            if secret.is_none() {
                self.program.notice(word);
            }
            return secret;
        }
        if let Some(password) = self.program.joined_password(word) {
            return Some((password, "password"));
        }
        let (flag, value) = word.split_once('=')?;
        self.program.secret_of(flag, value.split(" -").next().unwrap_or(value))
    }
}
