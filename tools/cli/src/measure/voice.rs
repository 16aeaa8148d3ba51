//! Measuring the voice. The speech is scored as if liveness had passed.

use std::{rc::Rc, sync::Arc};

use anyhow::{Result, anyhow};
use tacit_factors::{
    Fit,
    voice::{self, Constants, Example, Matcher, Template, Utterance},
};
use tacit_sensors::sound_file::read_sound;

use super::{
    EvalArgs, FitArgs,
    corpus::Corpus,
    fit::Fits,
    manifest::{Entry, Manifest},
    method::{Method, Scores},
    report,
    survey::Study,
};

struct Voice {
    matcher: Matcher,
    constants: Arc<Constants>,
}

pub fn eval(args: &EvalArgs, json: bool) -> Result<()> {
    let (matcher, manifest) = (args.matcher()?, args.manifest()?);
    report::print(&args.run(&Voice::new(matcher), &read(&manifest))?, json)
}

pub fn fit(args: &FitArgs, json: bool) -> Result<()> {
    let manifests = args.manifests()?;
    let corpora: Vec<_> = manifests.iter().map(read).collect();
    let constants = match args.learns() {
        true => Arc::new(learn(&args.examples(&corpora))?),
        false => Arc::clone(Constants::shipped()),
    };
    let methods = Matcher::ALL.iter().map(|&matcher| Voice { matcher, constants: Arc::clone(&constants) });
    let matchers: Vec<_> = methods.map(|method| args.run(&method, &corpora)).collect::<Result<_>>()?;
    args.write_fits(&matchers)?;
    args.write_constants(&constants.to_bytes())?;
    report::print(&Fits::of(matchers), json)
}

pub fn study(study: &mut Study) -> Result<()> {
    let corpora: Rc<[_]> = study.manifests().map(read).collect();
    let mut methods = study.matchers(Matcher::ALL)?.into_iter().map(Voice::new);
    methods.try_for_each(|method| study.run(method, Rc::clone(&corpora)))
}

fn read(manifest: &Manifest) -> Corpus<'_, Utterance> {
    Corpus::read(manifest, |path| {
        Utterance::of(&read_sound(path)?).map_err(|flaw| anyhow!("{}: {flaw}", path.display()))
    })
}

fn learn(files: &[(&Entry, &Utterance)]) -> Result<Constants> {
    let examples = files.iter().map(|(entry, utterance)| Example {
        person: &entry.subject,
        word: &entry.secret,
        utterance,
    });
    Ok(Constants::learn(&examples.collect::<Vec<_>>())?)
}

impl Voice {
    fn new(matcher: Matcher) -> Self {
        Self { matcher, constants: Arc::clone(Constants::shipped()) }
    }
}

impl Method for Voice {
    type Features = Utterance;
    type Template = Template;

    fn name(&self) -> &'static str {
        self.matcher.name()
    }

    fn shipped(&self) -> &'static Fit {
        self.matcher.shipped()
    }

    fn basis(&self) -> Vec<u8> {
        [vec![Matcher::REVISION], self.constants.to_bytes()].concat()
    }

    fn enrol(&self, takes: &[&Utterance]) -> Result<Template> {
        Ok(Template::derive_with(takes, self.matcher, &self.constants)?)
    }

    fn scores(&self, template: &Template, probe: &Utterance) -> Option<Scores> {
        let voice::Scores { values, ceiling } = template.scores(probe);
        values.iter().all(|value| value.is_finite()).then_some(Scores { values, ceiling })
    }

    fn learn(&self, examples: &[(&Entry, &Utterance)]) -> Option<Result<Self>> {
        Some(learn(examples).map(|constants| Self { matcher: self.matcher, constants: Arc::new(constants) }))
    }
}
