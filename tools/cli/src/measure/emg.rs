//! Measuring the forearm.

use std::{collections::BTreeSet, fmt, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;
use tacit_factors::{
    Bits, Fit,
    emg::{
        Analysis, Doubt, Example, MOST_CHANNELS, Matcher, Population, Take, Template, Views, spaced_channels,
    },
};
use tacit_sensors::{cyton::Recording, file};

use super::{
    EvalArgs, FitArgs,
    corpus::Corpus,
    fit::MatcherFit,
    manifest::Entry,
    method::{Method, Scores},
    report,
    survey::Study,
};

/// A matcher for a number of channels.
struct Forearm {
    matcher: Matcher,
    channels: usize,
    /// `None` for the shipped one.
    population: Option<Population>,
}

struct Features {
    analysis: Analysis,
    /// Only of files that a population learns from.
    views: Option<Views>,
}

pub fn eval(args: &EvalArgs, json: bool) -> Result<()> {
    let (matcher, manifest, chosen) = (args.matcher()?, args.manifest()?, &args.channels);
    let corpus = Corpus::read(&manifest, |path| {
        let analysis = Analysis::of(&read_only(path, chosen)?, matcher)
            .map_err(|error| anyhow!("{}: {error}", path.display()))?;
        Ok(Features { analysis, views: None })
    });
    let counts = corpus.examples().map(|(_, features)| features.analysis.layout().channels.len());
    let channels = one_count(counts)?;
    report::print(&args.run(&Forearm { matcher, channels, population: None }, &corpus)?, json)
}

pub fn fit(args: &FitArgs, json: bool) -> Result<()> {
    let manifests = args.manifests()?;
    let corpora: Vec<_> = manifests.iter().map(|manifest| Corpus::read(manifest, read)).collect();
    let takes = corpora.iter().flat_map(Corpus::examples);
    let ring = one_count(takes.map(|(_, take)| take.signal.layout().channels.len()))?;
    ensure!(
        ring == MOST_CHANNELS || (ring < MOST_CHANNELS && !args.writes_constants()),
        "the recordings have {ring} channels. A fit takes up to {MOST_CHANNELS}, and --constants takes them all"
    );
    let (mut layouts, mut constants) = (Vec::new(), Vec::new());
    for channels in 1..=ring {
        let mut matchers = Vec::new();
        for &matcher in Matcher::ALL {
            let mut method = Forearm { matcher, channels, population: None };
            let teaches =
                |corpus: &Corpus<'_, Take>| args.teaches(corpus.manifest) && matcher == Matcher::Synergy;
            let corpora: Vec<_> =
                corpora.iter().map(|corpus| method.analyse(corpus, teaches(corpus))).collect();
            if args.learns()
                && let Some(learnt) = method.learn(&args.examples(&corpora)).transpose()?
            {
                constants.extend(learnt.population.iter().flat_map(Population::as_bytes));
                method = learnt;
            }
            matchers.push(args.run(&method, &corpora)?);
        }
        layouts.push(LayoutFit { channels, matchers });
    }
    args.write_fits(layouts.iter().flat_map(|layout| &layout.matchers))?;
    args.write_constants(&constants)?;
    let shipped_usual_evidence = Matcher::default().shipped(MOST_CHANNELS).forecast.owner.usual();
    report::print(&Report { layouts, shipped_usual_evidence }, json)
}

pub fn study(study: &mut Study) -> Result<()> {
    let chosen = &study.args.channels;
    let read = |manifest| Corpus::read(manifest, |path| read_only(path, chosen));
    let corpora: Vec<_> = study.manifests().map(read).collect();
    let takes = corpora.iter().flat_map(Corpus::examples);
    let channels = one_count(takes.map(|(_, take)| take.signal.layout().channels.len()))
        .with_context(|| corpora[0].manifest.path.display().to_string())?;
    for matcher in study.matchers(Matcher::ALL)? {
        let analysed = corpora.iter().map(|corpus| {
            let with_views = matcher == Matcher::Synergy && study.teaches(corpus.manifest);
            corpus.map(|entry, take| {
                let analysis =
                    Analysis::of(take, matcher).map_err(|error| anyhow!("{}: {error}", entry.path))?;
                Ok(Features {
                    analysis,
                    views: with_views.then(|| Views::of(&take.signal, channels)).flatten(),
                })
            })
        });
        let analysed = analysed.collect();
        study.run(Forearm { matcher, channels, population: None }, analysed)?;
    }
    Ok(())
}

/// Every channel, if none is chosen.
fn read_only(path: &Path, chosen: &[u8]) -> Result<Take> {
    let take = read(path)?;
    if chosen.is_empty() { Ok(take) } else { select(&take, chosen) }
        .map_err(|error| anyhow!("{}: {error}", path.display()))
}

fn read(path: &Path) -> Result<Take> {
    let Recording { signal, stroke, .. } = file::read_emg_recording(path)?;
    Ok(Take { signal, stroke })
}

fn select(take: &Take, channels: &[u8]) -> Result<Take> {
    Ok(Take { signal: take.signal.select(channels)?, stroke: take.stroke.clone() })
}

/// Each number of channels has its own calibration, so one measurement can have only one.
fn one_count(counts: impl Iterator<Item = usize>) -> Result<usize> {
    let counts: BTreeSet<_> = counts.collect();
    ensure!(
        counts.len() <= 1,
        "the recordings differ in their number of channels: {counts:?}. Measure them apart"
    );
    counts.first().copied().context("no recording is usable. Paths are relative to the manifest's folder")
}

impl Forearm {
    /// Each secret is heard from another place round the ring, so that a calibration suits any placement.
    fn analyse<'m>(&self, corpus: &Corpus<'m, Take>, with_views: bool) -> Corpus<'m, Features> {
        let secrets: BTreeSet<_> = corpus.manifest.entries.iter().map(|entry| &entry.secret).collect();
        corpus.map(|entry, take| {
            let ring = &take.signal.layout().channels;
            let place = secrets.range::<&String, _>(..&entry.secret).count();
            let chosen = select(take, &spaced_channels(ring, self.channels, place))?;
            let views = with_views.then(|| Views::of(&take.signal, self.channels)).flatten();
            Ok(Features { analysis: Analysis::of(&chosen, self.matcher)?, views })
        })
    }
}

impl Method for Forearm {
    type Features = Features;
    type Template = Template;

    fn name(&self) -> &'static str {
        self.matcher.name()
    }

    fn shipped(&self) -> &'static Fit {
        self.matcher.shipped(self.channels)
    }

    fn basis(&self) -> Vec<u8> {
        let population = self.population.clone().unwrap_or_else(|| Population::shipped(self.channels));
        let model = if self.matcher == Matcher::Synergy { population.as_bytes() } else { &[] };
        [&[Matcher::REVISION], model].concat()
    }

    fn enrol(&self, takes: &[&Features]) -> Result<Template> {
        let takes: Vec<_> = takes.iter().map(|take| &take.analysis).collect();
        Ok(Template::of(&takes, self.population.as_ref())?)
    }

    fn scores(&self, template: &Template, probe: &Features) -> Option<Scores> {
        let (values, doubt) = template.scores(&probe.analysis).ok()?;
        Some(Scores { values, ceiling: doubt.map(Doubt::ceiling) })
    }

    fn learn(&self, examples: &[(&Entry, &Features)]) -> Option<Result<Self>> {
        (self.matcher == Matcher::Synergy).then(|| {
            let examples = examples.iter().filter_map(|(entry, features)| {
                Some(Example {
                    person: &entry.subject,
                    secret: &entry.secret,
                    views: features.views.as_ref()?,
                })
            });
            let population = Population::learn(&examples.collect::<Vec<_>>())
                .context("too few people to learn from: it takes several, with several takes each")?;
            Ok(Self { population: Some(population), ..*self })
        })
    }
}

#[derive(Serialize)]
struct Report {
    layouts: Vec<LayoutFit>,
    /// For the default matcher with eight channels, in the sitting of the enrolment.
    shipped_usual_evidence: Bits,
}

#[derive(Serialize)]
struct LayoutFit {
    channels: usize,
    matchers: Vec<MatcherFit>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for LayoutFit { channels, matchers } in &self.layouts {
            matchers.iter().try_for_each(|matcher| writeln!(f, "channels: {channels}, {matcher}"))?;
        }
        let (matcher, bits) = (Matcher::default(), self.shipped_usual_evidence);
        writeln!(
            f,
            "shipped usual evidence, for {matcher} with {MOST_CHANNELS} channels in the same sitting: {bits}"
        )
    }
}
