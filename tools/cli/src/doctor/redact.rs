//! Takes out of a report what says who uses the machine.

use super::Report;

const SERIAL: &str = "/dev/serial/by-id/";

pub fn redact(report: &mut Report) {
    let mut names = Vec::new();
    for (number, user) in report.users.iter_mut().enumerate().filter(|(_, user)| user.name != "root") {
        let alias = format!("USER{}", number + 1);
        names.push((std::mem::replace(&mut user.name, alias.clone()), alias));
    }
    // The longest first, since one may be a part of another.
    names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    for text in report.findings.iter_mut().flat_map(|finding| [&mut finding.problem, &mut finding.fix]) {
        *text = names.iter().fold(blank(text), |text, (name, alias)| replace_word(&text, name, alias));
    }
}

/// Messages quote whatever comes from the configuration or a device. A dongle's path holds its serial number.
fn blank(text: &str) -> String {
    let mut text = text.replace("\\\"", "");
    for quote in ["\"", "`"] {
        let parts =
            text.split(quote).enumerate().map(|(index, part)| if index % 2 == 0 { part } else { "..." });
        text = Vec::from_iter(parts).join(quote);
    }
    let words =
        text.split(' ').map(|word| if word.contains(SERIAL) { "/dev/serial/by-id/..." } else { word });
    Vec::from_iter(words).join(" ")
}

fn replace_word(text: &str, word: &str, alias: &str) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric)
        {
            replaced.extend([&text[done..start], alias]);
            done = end;
        }
    }
    replaced + &text[done..]
}
