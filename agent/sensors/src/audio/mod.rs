//! Sound cards: the microphone, and the speaker that plays the tone.
