use std::path::Path;

use serde_json::{Value, json};
use tacit_factors::{
    liveness::Carrier,
    voice::{Analysis, Moment, Vowel},
};
use tacit_sensors::sound_file::read_sound;

use super::Report;

pub(super) fn inspect(path: &Path) -> anyhow::Result<Report> {
    let sound = read_sound(path)?;
    let (Analysis { vowel, track }, carrier) = (Analysis::of(&sound), Carrier::find(&sound));
    let duration_s = sound.samples().len() as f32 / sound.rate_hz() as f32;
    let mut lines = vec![format!("{duration_s:.2} s at {} Hz", sound.rate_hz())];
    lines.push(vowel.as_ref().map_or("no voice".into(), |Vowel { f0_hz, formants_hz, tract_cm }| {
        let formants = formants_hz.map(|hz| format!("{hz:.0}")).join(", ");
        format!("pitch {f0_hz:.0} Hz; formants {formants} Hz; vocal tract {tract_cm:.1} cm")
    }));
    lines.extend(carrier.map(|Carrier { hz, level_dbfs, motion_over_noise_db, .. }| {
        format!(
            "tone of {hz:.0} Hz at {level_dbfs:.0} dBFS; motion {motion_over_noise_db:.0} dB above the noise"
        )
    }));
    let mut json = json!({
        "rate_hz": sound.rate_hz(),
        "duration_s": hundredths(duration_s),
        "f0_hz": vowel.as_ref().map(|vowel| hundredths(vowel.f0_hz)),
        "formants_hz": vowel.as_ref().map(|vowel| vowel.formants_hz.map(hundredths)),
        "tract_cm": vowel.as_ref().map(|vowel| hundredths(vowel.tract_cm)),
        "carrier": carrier,
    });
    // Assigned, because the macro would copy it.
    json["track"] = track.iter().map(moment).collect();
    Ok(Report { json, lines })
}

fn moment(Moment { t_s, f0_hz, formants_hz }: &Moment) -> Value {
    let formants_hz: Vec<_> = formants_hz.iter().copied().map(hundredths).collect();
    json!({ "t_s": hundredths(*t_s), "f0_hz": f0_hz.map(hundredths), "formants_hz": formants_hz })
}

fn hundredths(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0
}
