//! Whoever watches the simulated display for pictures.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use fastrand::Rng;
use tacit_screen::{Board, Target};

use super::{Days, Frame, Habit};
use crate::Person;

pub(crate) struct Sitter {
    days: Days,
    display: PathBuf,
    pub(crate) habit: Habit,
    random: Rng,
    /// The visits in the question that was answered last.
    answered: Vec<usize>,
    /// The agent's files of pictures, where they are to be put back.
    stock: Vec<(PathBuf, Vec<u8>)>,
}

impl Sitter {
    pub(crate) fn new(days: Days, display: PathBuf, seed: u64) -> Self {
        Self {
            days,
            display,
            habit: Habit::default(),
            random: Rng::with_seed(!seed),
            answered: Vec::new(),
            stock: Vec::new(),
        }
    }

    /// From now on, the pictures in the store's `folder` never run out.
    pub(crate) fn keep_stocked(&mut self, folder: &Path) -> io::Result<()> {
        let read =
            |file: io::Result<fs::DirEntry>| file.and_then(|file| Ok((file.path(), fs::read(file.path())?)));
        self.stock = fs::read_dir(folder)?.map(read).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// The agent has opened the pad, and is not yet at its pictures. It is made to forget those that it has shown,
    /// which no command can do.
    pub(crate) fn begin(&mut self) -> io::Result<()> {
        self.answered.clear();
        let gone: Vec<_> = self.stock.iter().filter(|(path, _)| !path.exists()).collect();
        if let Some(store) = gone.first().and_then(|(path, _)| path.ancestors().nth(2)) {
            gone.iter().try_for_each(|(path, sealed)| fs::write(path, sealed))?;
            fs::remove_file(store.join("recall-asked"))?;
        }
        Ok(())
    }

    /// What is touched, once a new question has stood still on the display.
    pub(crate) fn look(&mut self, in_chair: Person) -> Option<(Board, Vec<Target>)> {
        let see = || Frame::of_display(&self.display)?.sight();
        let sight = see()?;
        let visits: Vec<_> = sight.pictures.iter().map(|colours| self.days.recognise(colours)).collect();
        // The file may be read while it is half written.
        if visits.iter().any(|visit| self.answered.contains(visit)) || see().as_ref() != Some(&sight) {
            return None;
        }
        let mut targets = self.days.answer(self.habit.person.unwrap_or(in_chair), &sight, &mut self.random);
        targets.retain(|&target| target != Target::Submit || !self.habit.hesitates);
        if !targets.is_empty() {
            self.answered = visits;
        }
        Some((sight.board, targets))
    }
}
