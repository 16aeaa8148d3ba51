//! The room on the far side of snd-aloop. What device 0 plays, device 1 records, and the other way round.

use std::convert::Infallible;

use alsa::{Ctl, Direction};
use anyhow::{Context, Result, anyhow};
use tacit_sensors::audio::{Cause, Pcm};

use super::{SoundCard, acoustics::Room};

const AGENT_DEVICE: u32 = 0;
const ROOM_DEVICE: u32 = 1;
/// Whichever end opens a cable first sets its format for both.
const RATE_HZ: u32 = 48_000;
/// Half a second. The room can be held up for this long, and the echo comes as much later.
const LEAD: usize = 24_000;
const BLOCK: usize = 4_800;

impl SoundCard {
    /// Blocks for good. The agent must use device 0 of the card. Flaws and pacing do not apply.
    pub fn serve_loopback(&self, card_id: &str) -> Result<Infallible> {
        let controls = Ctl::new(&format!("hw:CARD={card_id}"), true)
            .with_context(|| format!("cannot open the sound card {card_id}; is snd-aloop loaded?"))?;
        loop {
            match self.echo(card_id, &controls) {
                Err(Cause::Overrun) => {
                    eprintln!("tacit-sim: the room fell behind the loopback card, and starts again")
                }
                Err(cause) => return Err(anyhow!("the loopback card {card_id} failed: {cause:?}")),
            }
        }
    }

    fn echo(&self, card_id: &str, controls: &Ctl) -> Result<Infallible, Cause> {
        let open = |direction| Pcm::open(card_id, ROOM_DEVICE, direction, RATE_HZ, 1);
        let (mut speaker, mut microphone) = (open(Direction::Capture)?, open(Direction::Playback)?);
        let channels = speaker.format().channels;
        let mut frames = vec![0.0; BLOCK * channels];
        microphone.write(&vec![0.0; LEAD.min(microphone.format().buffer)])?;
        speaker.start()?;
        microphone.start()?;
        let mut room = None;
        loop {
            let count = speaker.read(&mut frames)?;
            let played: Vec<_> = frames[..count].iter().step_by(channels).copied().collect();
            // The room is worked out only while the agent listens, since an emulated machine has no time to spare.
            let agent = controls.pcm_info(AGENT_DEVICE, 0, Direction::Capture)?;
            if agent.get_subdevices_avail() == agent.get_subdevices_count() {
                room = None;
                microphone.write(&vec![0.0; played.len()])?;
            } else {
                microphone.write(&self.hear(&mut room, &played))?;
            }
        }
    }

    fn hear(&self, room: &mut Option<Room>, played: &[f32]) -> Vec<f32> {
        let mut stage = self.lock();
        let room = room.get_or_insert_with(|| {
            // Both cables run on one clock.
            let mut laptop = stage.laptop;
            (laptop.clock_ppm, stage.answer) = (0.0, None);
            stage.new_room(&laptop, RATE_HZ)
        });
        stage.deliver(room);
        let heard = room.hear(played);
        stage.heard.1.extend(&heard);
        heard
    }
}
