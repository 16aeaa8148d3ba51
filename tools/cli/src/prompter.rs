//! Shows the agent's prompts and levels on standard error: with bars on a terminal, and otherwise as plain lines.

use std::cell::{OnceCell, RefCell};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use tacit_protocol::{Level, Prompt};

const LEVEL_STEPS: u64 = 100;

#[derive(Default)]
pub struct Prompter {
    rows: MultiProgress,
    takes: OnceCell<ProgressBar>,
    levels: RefCell<Vec<ProgressBar>>,
}

impl Prompter {
    pub fn show(&self, Prompt { text, done, wanted }: Prompt) {
        match wanted {
            0 => self.rows.suspend(|| eprintln!("{text}")),
            _ if self.rows.is_hidden() => eprintln!("{done}/{wanted} {text}"),
            _ => {
                let takes = self.takes.get_or_init(|| self.row(wanted.into(), "{bar:20} {pos}/{len}\n{msg}"));
                takes.set_position(takes.position().max(done.into()));
                takes.set_message(text);
            }
        }
    }

    pub fn meter(&self, levels: Vec<Level>) {
        let mut bars = self.levels.borrow_mut();
        bars.resize_with(levels.len(), || self.row(LEVEL_STEPS, "{bar:20} {msg}"));
        for (bar, Level { share, text }) in bars.iter().zip(levels) {
            bar.set_position((share * LEVEL_STEPS as f64) as u64);
            bar.set_message(text);
        }
    }

    /// It goes when it is dropped.
    fn row(&self, steps: u64, template: &str) -> ProgressBar {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        self.rows.add(ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear))
    }
}
