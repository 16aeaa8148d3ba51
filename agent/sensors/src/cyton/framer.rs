//! Finds packets in a stream of bytes. Start and stop bytes also occur in the samples, so where two
//! readings overlap, the one that its neighbours' counters bear out wins.

use super::Packet;

const BYTES: usize = Packet::BYTES;

#[derive(Default)]
pub struct Framer {
    last_counter: Option<u8>,
    /// Whether the next byte is the one after a packet.
    adjacent: bool,
}

impl Framer {
    /// The most bytes that [`Self::next`] leaves unused: a rival packet, the next, and the head of a third.
    pub const LOOKAHEAD: usize = 3 * BYTES + 2;

    /// Moves `bytes` past the next packet and any junk before it. Whatever is left after `None` must be
    /// offered again with what follows it, unless the stream has `ended`.
    pub fn next(&mut self, bytes: &mut &[u8], ended: bool) -> Option<Packet> {
        while bytes.len() >= BYTES {
            let junk = if Packet::heads(bytes) { self.junk(bytes, ended)? } else { 1 };
            self.adjacent = junk == 0;
            if self.adjacent {
                let packet = Packet::decode(bytes);
                (self.last_counter, *bytes) = (Some(packet.counter), &bytes[BYTES..]);
                return Some(packet);
            }
            *bytes = &bytes[junk..];
        }
        None
    }

    /// How many bytes to pass over: 0 if the shape at the head is a packet, `None` if only more can tell.
    fn junk(&self, bytes: &[u8], ended: bool) -> Option<usize> {
        let successor = [Packet::START, bytes[1].wrapping_add(1)];
        let holds_successor = |at: usize| bytes[at..].starts_with(&successor);
        if holds_successor(BYTES) && self.adjacent && !(1..BYTES).any(holds_successor) {
            return Some(0);
        }
        if bytes.len() <= Self::LOOKAHEAD && !ended {
            return None;
        }
        let own = self.support(bytes) + u8::from(self.adjacent);
        // The last packet of all has no successor to vouch for it, but may be the successor of one that was cut.
        let is_last = |at: usize| holds_successor(at) && bytes.len() == at + BYTES;
        let rival = |at: usize| (self.support(&bytes[at..]) + 2 * u8::from(is_last(at)), at);
        Some(match (1..BYTES).filter(|&at| Packet::heads(&bytes[at..])).map(rival).max() {
            // One of the two was cut, and the bytes cannot say which.
            Some((support, at)) if support > own && self.adjacent => at + BYTES,
            Some((support, _)) if support > own => 1,
            _ => usize::from(own == 0),
        })
    }

    /// Points for what surrounds a shape: the less likely by chance, the more.
    fn support(&self, bytes: &[u8]) -> u8 {
        let counter = bytes[1];
        let counts_on = |packets: u8| {
            let rest = bytes.get(usize::from(packets) * BYTES..).unwrap_or_default();
            rest.starts_with(&[Packet::START, counter.wrapping_add(packets)])
        };
        let follows = self.last_counter.is_some_and(|last| matches!(counter.wrapping_sub(last), 1..=3));
        let signs = [
            (4, counts_on(1)),
            (4, counts_on(1) && counts_on(2)),
            (2, follows),
            (2, bytes.len() == BYTES),
            (1, Packet::heads(&bytes[BYTES..])),
        ];
        signs.into_iter().map(|(points, seen)| points * u8::from(seen)).sum()
    }
}
