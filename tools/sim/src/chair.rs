//! Whoever is at the machine, and how what they do reaches its three sensors.

use std::{
    fs,
    os::unix::net::UnixStream,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard},
};

use clap::ValueEnum;
use tacit_factors::voice::Sound;
use tacit_sensors::cyton::now;

use crate::{
    People, Person,
    cyton::Cyton,
    room::{Scene, SoundCard},
};

pub(crate) struct Chair {
    /// A file that names the person, so that another process can change who it is.
    file: PathBuf,
    people: Mutex<People>,
    /// Who speaks, if not whoever draws.
    pub(crate) other_voice: Mutex<Option<Person>>,
    /// The owner's last answer as the microphone gave it, tone and all.
    overheard: Mutex<Option<Sound>>,
    pub(crate) cyton: Cyton,
    pub(crate) card: SoundCard,
}

impl Chair {
    pub(crate) fn new(seed: u64, file: PathBuf) -> std::io::Result<Arc<Self>> {
        let (people, overheard) = (Mutex::new(People::new(seed)), Mutex::default());
        let chair = Arc::new(Self {
            file,
            people,
            other_voice: Mutex::default(),
            overheard,
            cyton: Cyton::new(seed)?,
            card: SoundCard::new(seed),
        });
        let speaker = Arc::downgrade(&chair);
        chair.card.answer_with(move || {
            let chair = speaker.upgrade()?;
            chair.people().voice_of(chair.speaker())
        });
        Ok(chair)
    }

    pub(crate) fn person(&self) -> Person {
        Person::from_str(&fs::read_to_string(&self.file).unwrap_or_default(), true).unwrap_or(Person::Nobody)
    }

    fn speaker(&self) -> Person {
        self.other_voice.lock().expect("no holder panics").unwrap_or_else(|| self.person())
    }

    pub(crate) fn people(&self) -> MutexGuard<'_, People> {
        self.people.lock().expect("no holder panics")
    }

    /// Writes the monotonic clock's time to the file `event`, for timing what follows it.
    pub(crate) fn note_time(&self, event: &str) {
        _ = fs::write(self.file.with_file_name(event), now().as_secs_f64().to_string());
    }

    /// One connection to the sound card, until the agent hangs up.
    pub(crate) fn serve_sound(&self, agent: UnixStream) {
        let (person, overheard) = (self.speaker(), || self.overheard.lock().expect("no holder panics"));
        self.card.stage(match (person, overheard().clone()) {
            (Person::Injection, Some(recording)) => Scene::Injection(recording),
            (Person::Injection | Person::Replay, _) => Scene::Loudspeaker,
            _ => Scene::Person,
        });
        _ = self.card.serve(agent);
        self.note_time("heard");
        if let Some(recording) = self.card.last_heard().filter(|_| person == Person::Owner) {
            *overheard() = Some(recording);
        }
    }
}
