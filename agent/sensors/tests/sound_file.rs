//! WAV and FLAC files, sound and unsound.

use std::{fs, path::Path};

use tacit_factors::voice::Sound;
use tacit_sensors::sound_file::{MAX_SOUND_BYTES, read_sound};

const PCM: u16 = 1;
const FLOAT: u16 = 3;

/// From libFLAC, at 44.1 kHz: a dead channel at -15,000, and 32 steps of 1,000 up from -16,000.
const FLAC: &str = "\
    664c614300000022100010000000160000160ac442f000000020929c52aacfaba9fce22a13df323e25af8400002820000000\
    7265666572656e6365206c6962464c414320312e342e3320323032333036323300000000fff86918001fe20138ad153830c5\
    6801fffffff8b111";

fn flac() -> Vec<u8> {
    (0..FLAC.len()).step_by(2).map(|at| u8::from_str_radix(&FLAC[at..at + 2], 16).unwrap()).collect()
}

fn wav(encoding: u16, rate_hz: u32, bits: u16, channels: u16, data: &[u8]) -> Vec<u8> {
    let (frame, size) = (channels * bits / 8, data.len() as u32);
    let header: [&[u8]; 12] = [
        b"RIFF",
        &(36 + size).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &encoding.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate_hz.to_le_bytes(),
        &(rate_hz * u32::from(frame)).to_le_bytes(),
        &frame.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &size.to_le_bytes(),
    ];
    [&header.concat(), data].concat()
}

fn read(bytes: &[u8]) -> Result<Sound, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.wav");
    fs::write(&path, bytes).unwrap();
    read_sound(&path).map_err(|error| error.to_string())
}

fn complaint(bytes: &[u8]) -> String {
    read(bytes).err().expect("the file was read")
}

#[test]
fn every_depth_gives_the_same_samples() {
    let expected = [0.0_f32, 0.5, -0.5, -1.0];
    let signed = |bytes: usize| -> Vec<u8> {
        let whole = expected.map(|sample| ((f64::from(sample) * 2_f64.powi(31)) as i32).to_le_bytes());
        whole.iter().flat_map(|sample| &sample[4 - bytes..]).copied().collect()
    };
    let files = [
        wav(PCM, 48_000, 8, 1, &[128, 192, 64, 0]),
        wav(PCM, 48_000, 16, 1, &signed(2)),
        wav(PCM, 48_000, 24, 1, &signed(3)),
        wav(PCM, 48_000, 32, 1, &signed(4)),
        wav(FLOAT, 48_000, 32, 1, expected.map(f32::to_le_bytes).as_flattened()),
        wav(FLOAT, 48_000, 64, 1, expected.map(|sample| f64::from(sample).to_le_bytes()).as_flattened()),
    ];
    for file in files {
        let sound = read(&file).unwrap();
        assert_eq!((sound.rate_hz(), sound.samples()), (48_000, &expected[..]));
    }
}

#[test]
fn the_live_channel_of_an_array_is_chosen() {
    let frames = [[-16_000_i16, 0, 512, -256], [-16_000, 0, -512, 256]];
    let data: Vec<_> = frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
    assert_eq!(read(&wav(PCM, 44_100, 16, 4, &data)).unwrap().samples(), [1.0 / 64.0, -1.0 / 64.0]);
}

#[test]
fn flac_is_read_whatever_the_file_is_called() {
    let sound = read(&flac()).unwrap();
    let expected: Vec<_> = (-16..16).map(|step| step as f32 * 1000.0 / 32_768.0).collect();
    assert_eq!((sound.rate_hz(), sound.samples()), (44_100, &expected[..]));
}

#[test]
fn a_recording_written_to_a_pipe_is_read_to_its_end() {
    // As arecord and ffmpeg state a length that they cannot know.
    for (outer, inner) in [(0x8000_0024_u32, 0x8000_0000_u32), (u32::MAX, u32::MAX)] {
        let mut file = wav(PCM, 16_000, 16, 1, &[1; 10_000]);
        file[4..8].copy_from_slice(&outer.to_le_bytes());
        file[40..44].copy_from_slice(&inner.to_le_bytes());
        assert_eq!(read(&file).unwrap().samples().len(), 5_000);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for file in [flac(), wav(PCM, 16_000, 16, 1, &[1; 100])] {
        for length in 4..file.len() {
            let complaint = complaint(&file[..length]);
            assert!(complaint.contains("take.wav") && complaint.contains("damaged"), "{length}: {complaint}");
        }
    }
}

#[test]
fn what_is_wrong_with_a_file_is_named() {
    let cases = [
        (Vec::new(), "no samples"),
        (wav(PCM, 16_000, 16, 1, &[]), "no samples"),
        (b"ID3 this is an MP3 file".to_vec(), "neither WAV nor FLAC"),
        (wav(0x55, 16_000, 16, 1, &[0; 8]), "encoding"),
        (wav(PCM, 1_000, 16, 1, &[0; 8]), "1000 Hz"),
        (wav(FLOAT, 16_000, 32, 1, &f32::NAN.to_le_bytes()), "not finite"),
        (wav(PCM, 8_000, 8, 1, &vec![0; 61 * 8_000]), "longer than 60 s"),
    ];
    for (file, cause) in cases {
        assert!(complaint(&file).contains(cause), "{}", complaint(&file));
    }
    assert!(read_sound(Path::new("/nowhere/take.wav")).is_err());
}

#[test]
fn a_huge_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_SOUND_BYTES + 1).unwrap();
    assert!(read_sound(file.path()).err().unwrap().to_string().contains("larger than 64 MiB"));
}

#[test]
fn a_damaged_flac_file_never_gives_other_samples() {
    let (mut random, whole) = (fastrand::Rng::with_seed(1), read(&flac()).unwrap());
    for _ in 0..500 {
        let mut file = flac();
        let at = random.usize(..file.len());
        file[at] = random.u8(..);
        assert!(read(&file).ok().is_none_or(|sound| sound.samples() == whole.samples()), "byte {at}");
    }
}
