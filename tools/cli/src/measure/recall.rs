//! `tacit eval recall`: the import's scenes and offers, photo by photo, with nothing stored.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tacit_factors::recall::{Offer, offers};

use crate::{footage, output};

const HEADER: [&str; 4] = ["file", "scene", "select", "order"];

/// `tacit eval`, where recall takes other arguments than the matchers do.
#[derive(clap::Args)]
#[command(subcommand_negates_reqs = true, disable_help_subcommand = true)]
pub struct Eval {
    #[command(subcommand)]
    recall: Option<Command>,
    #[command(flatten)]
    matcher: Option<super::EvalArgs>,
}

impl Eval {
    pub fn run(&self, json: bool) -> Result<()> {
        match &self.recall {
            Some(Command::Recall(arguments)) => eval(arguments, json),
            None => super::eval(self.matcher.as_ref().context("name a factor to measure")?, json),
        }
    }
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find the scenes in a folder of photos, and those that make a fair question
    #[command(after_help = "\
The last day in the photos is taken as today. Nothing is stored. Each photo gets a row with its scene, and 1 if it
is the picture that may be shown when asking for the day (select) or for the order.

Examples:
  tacit eval recall DCIM --scenes scenes.csv
  tacit eval recall DCIM --scenes paper.csv --method paper")]
    Recall(Arguments),
}

#[derive(clap::Args)]
struct Arguments {
    /// Photos and videos of two days
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where to write file,scene,select,order
    #[arg(long, value_name = "OUT.csv")]
    scenes: PathBuf,
    #[command(flatten)]
    options: footage::Options,
}

/// The scene of each file, and whether its picture is from that file. A video has a row for each of its scenes.
type Rows = BTreeMap<(PathBuf, Option<usize>), bool>;

fn eval(arguments: &Arguments, json: bool) -> Result<()> {
    let out = || arguments.scenes.to_string_lossy().escape_debug().to_string();
    ensure!(
        is_free(&arguments.scenes),
        "{} holds something other than scenes. Give --scenes another name",
        out()
    );
    let (mut scenes, mut rows) = (Vec::new(), Rows::new());
    let summary = footage::find(slice::from_ref(&arguments.folder), &arguments.options, None, |found| {
        let row = |file: &&Path| ((file.to_path_buf(), Some(scenes.len())), Some(*file) == found.shown);
        rows.extend(found.files.iter().map(row));
        scenes.push(found.scene.map_picture(|_| Some(())));
        Ok(())
    })?;
    for skipped in &summary.skipped {
        if !json {
            eprintln!("tacit: skipped {skipped}");
        }
        if footage::is_named_as_footage(&skipped.file) {
            rows.insert((skipped.file.clone(), None), false);
        }
    }
    let today = scenes.iter().map(|scene| scene.day()).max();
    let offers = today.map(|today| offers(&scenes, today)).unwrap_or_default();
    write(arguments, &rows, &offers).with_context(out)?;

    let [select, order] = [|offer: &&Offer| offer.select, |offer: &&Offer| offer.order]
        .map(|kind| offers.iter().filter(kind).count());
    if json {
        let mut object = json!(summary);
        (object["select"], object["order"]) = (select.into(), order.into());
        output::json(&object)?;
    } else {
        output::line(format!(
            "{} photos and {} videos: {} scenes, {select} offered for selection and {order} for ordering",
            summary.photos, summary.videos, summary.scenes
        ))?;
    }
    ensure!(
        today.is_some(),
        "{} holds no usable photo or video",
        arguments.folder.to_string_lossy().escape_debug()
    );
    Ok(())
}

/// A photo or a table of labels that is named by mistake is not written over.
fn is_free(path: &Path) -> bool {
    let (header, mut start) = (HEADER.join(","), Vec::new());
    if path.is_file() {
        _ = File::open(path).map(|file| file.take(header.len() as u64).read_to_end(&mut start));
    }
    start.is_empty() || start == header.as_bytes()
}

fn write(arguments: &Arguments, rows: &Rows, offers: &[Offer]) -> Result<()> {
    let mut writer = csv::Writer::from_path(&arguments.scenes)?;
    writer.write_record(HEADER)?;
    for ((file, scene), &shown) in rows {
        let offer = scene.filter(|_| shown).map(|scene| offers[scene]).unwrap_or_default();
        let name = file.strip_prefix(&arguments.folder).ok().filter(|name| name.file_name().is_some());
        let name = name.unwrap_or(file).to_string_lossy();
        // The same path, which a spreadsheet will not take for a formula.
        let name = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            format!("./{name}")
        } else {
            name.into()
        };
        writer.serialize((
            name,
            scene.map(|scene| scene + 1),
            u8::from(offer.select),
            u8::from(offer.order),
        ))?;
    }
    Ok(writer.flush()?)
}
