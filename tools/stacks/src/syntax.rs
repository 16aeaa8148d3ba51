//! One PAM file's lines. Whatever versions of libpam read differently counts as malformed.

use std::ops::Range;

use crate::control::Control;

/// libpam before 1.6 cuts a line here.
const LONGEST_LINE: usize = 1023;

/// A line with its continuations.
pub struct Line {
    /// The rows of the file that it takes, from 0.
    pub rows: Range<usize>,
    /// Whether it takes part in authentication.
    pub is_auth: bool,
    pub entry: Entry,
}

pub enum Entry {
    Call(Call),
    Include(String),
    Substack(String),
    Malformed(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub control: Control,
    pub path: String,
    pub arguments: Vec<String>,
}

impl Call {
    /// As in `pam_unix`.
    pub fn module(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".so")
    }

    pub fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|given| given == argument)
    }
}

/// Joined with line feeds, they are the file again.
pub fn rows(file: &[u8]) -> Vec<&[u8]> {
    file.split(|&byte| byte == b'\n').collect()
}

pub fn lines(file: &[u8]) -> Vec<Line> {
    let (mut lines, mut text, mut start) = (Vec::new(), String::new(), 0);
    let rows = rows(file);
    for (index, row) in rows.iter().enumerate() {
        let row = String::from_utf8_lossy(row);
        let code = row.split('#').next().unwrap_or_default().trim_matches([' ', '\t']);
        let continued = code.strip_suffix('\\').filter(|_| !row.contains('#'));
        text.extend([continued.unwrap_or(code), " "]);
        if continued.is_some() && index + 1 < rows.len() {
            continue;
        }
        let fault = match () {
            () if continued.is_some() || (code.is_empty() && start < index) => {
                Some("it is continued by nothing")
            }
            () if text.contains('\r') => Some("it has a Windows line end, which libpam does not read"),
            () if text.contains('\0') || text.len() > LONGEST_LINE => Some("libpam may cut it short"),
            () => None,
        };
        let words = words(&text);
        if !words.is_empty() {
            let (is_auth, entry) = entry(&words);
            lines.push(Line {
                rows: start..index + 1,
                is_auth,
                entry: fault.map_or(entry, Entry::Malformed),
            });
        }
        (text, start) = (String::new(), index + 1);
    }
    lines
}

fn entry(words: &[String]) -> (bool, Entry) {
    let kind = words[0].to_ascii_lowercase();
    let kind = kind.strip_prefix('-').unwrap_or(&kind);
    let is_auth = !["account", "session", "password"].contains(&kind);
    let entry = match (kind, &words[1..]) {
        ("@include", [file, ..]) => Entry::Include(file.clone()),
        _ if is_auth && kind != "auth" => Entry::Malformed("libpam knows no such type of line"),
        (_, [control, file, ..]) if control.eq_ignore_ascii_case("include") => Entry::Include(file.clone()),
        (_, [control, file, ..]) if control.eq_ignore_ascii_case("substack") => Entry::Substack(file.clone()),
        (_, [control, path, arguments @ ..]) => match Control::parse(control) {
            Some(control) => Entry::Call(Call { control, path: path.clone(), arguments: arguments.to_vec() }),
            None => Entry::Malformed("libpam knows no such control"),
        },
        _ => Entry::Malformed("it names no module"),
    };
    (is_auth, entry)
}

/// A word in brackets may hold spaces, and `\]`.
fn words(mut text: &str) -> Vec<String> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start_matches([' ', '\t']);
        let (word, rest) = match text.strip_prefix('[') {
            _ if text.is_empty() => return words,
            Some(inside) => {
                let end = inside.match_indices(']').find(|&(at, _)| !inside[..at].ends_with('\\'));
                let (word, rest) = end.map_or((inside, ""), |(at, _)| (&inside[..at], &inside[at + 1..]));
                (word.replace("\\]", "]"), rest)
            }
            None => text
                .split_once([' ', '\t'])
                .map_or((text.to_owned(), ""), |(word, rest)| (word.to_owned(), rest)),
        };
        words.push(word);
        text = rest;
    }
}

/// The way back from [`words`].
pub fn quote(word: &str) -> String {
    if word.is_empty() || word.starts_with('[') || word.contains([' ', '\t']) {
        format!("[{}]", word.replace(']', "\\]"))
    } else {
        word.to_owned()
    }
}
