//! The D-Bus interface. Each method learns from the bus who is calling.

use std::sync::Arc;

use tacit_factors::Factor;
use tacit_protocol::{Answer, EnrollMode, Error, Level, Prompt, Recorded, Request, Sitting};
use zbus::{Connection, interface, message::Header, object_server::SignalEmitter};

use crate::{
    agent::{Agent, unavailable},
    call::Call,
};

pub struct Service(pub Arc<Agent>);

#[interface(name = "org.tacit.Agent1")]
impl Service {
    async fn check(
        &self,
        request: Request,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<(Answer,), Error> {
        let call = Call::identify(bus, &header, &self.0).await?;
        let answer = self.0.check(&call, &request).await;
        self.0.audit.request(&call, &request, &answer);
        Ok((answer,))
    }

    async fn authenticate(
        &self,
        request: Request,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<(Answer,), Error> {
        let call = Call::identify(bus, &header, &self.0).await?;
        let answer = self.0.authenticate(&call, &request).await;
        self.0.audit.request(&call, &request, &answer);
        Ok((answer,))
    }

    async fn password_accepted(
        &self,
        user: &str,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<(), Error> {
        let call = self.call(bus, &header).await?;
        let is_enrolled = self.0.password_accepted(&call, user).await;
        if matches!(is_enrolled, Ok(false)) {
            Ok(())
        } else {
            self.audited(&call, "password", user, is_enrolled.map(drop))
        }
    }

    async fn enroll(
        &self,
        factor: &str,
        mode: EnrollMode,
        sitting: Sitting,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        self.audited(
            &call,
            "enroll",
            &sitting.user,
            self.0.enrol(&call, parse_factor(factor)?, mode, &sitting).await,
        )
    }

    async fn record(
        &self,
        factors: Vec<&str>,
        takes: u32,
        sitting: Sitting,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<(), Error> {
        let call = self.call(bus, &header).await?;
        self.audited(
            &call,
            "record",
            &sitting.user,
            self.0.record(&call, &parse_factors(factors)?, takes, &sitting).await,
        )
    }

    async fn verify(
        &self,
        service: &str,
        practice: bool,
        sitting: Sitting,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<(Answer,), Error> {
        let call = self.call(bus, &header).await?;
        let answer = self.0.verify(&call, service, practice, &sitting).await;
        self.0.audit.verification(
            &call,
            if practice { "practice" } else { "verify" },
            &sitting.user,
            &answer,
        );
        Ok((answer?,))
    }

    async fn status(
        &self,
        user: &str,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        serde_json::to_string(&self.0.status(&call, given(user)).await?).map_err(unavailable)
    }

    async fn devices(
        &self,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let _counted = self.call(bus, &header).await?;
        serde_json::to_string(&self.0.device_report().await?).map_err(unavailable)
    }

    async fn remove(
        &self,
        user: &str,
        factor: &str,
        device: &str,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        let factor = given(factor).map(parse_factor).transpose()?;
        self.audited(&call, "remove", user, self.0.remove(&call, user, factor, given(device)).await)
    }

    async fn remove_orphan(
        &self,
        user: &str,
        uid: u32,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        self.audited(&call, "remove-orphan", user, self.0.remove_orphan(&call, user, uid).await)
    }

    async fn export(
        &self,
        user: &str,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<zbus::OwnedFd, Error> {
        let call = self.call(bus, &header).await?;
        let bundle = self.audited(&call, "export", user, self.0.export(&call, user).await)?;
        Ok(std::os::fd::OwnedFd::from(bundle).into())
    }

    async fn import(
        &self,
        user: &str,
        bundle: zbus::OwnedFd,
        replace: bool,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        self.audited(&call, "import", user, self.0.import(&call, user, bundle.into(), replace).await)
    }

    async fn health(
        &self,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        serde_json::to_string(&self.0.health(&self.call(bus, &header).await?).await?).map_err(unavailable)
    }

    async fn prospects(
        &self,
        user: &str,
        service: &str,
        profile: &str,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        serde_json::to_string(&self.0.prospects(&call, given(user), service, given(profile)).await?)
            .map_err(unavailable)
    }

    async fn restore(
        &self,
        user: &str,
        factor: &str,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        let factor = given(factor).map(parse_factor).transpose()?;
        self.audited(&call, "restore", user, self.0.restore(&call, user, factor).await)
    }

    async fn set_phrase(
        &self,
        user: &str,
        phrase: &str,
        colour: &str,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        self.audited(&call, "phrase", user, self.0.set_phrase(&call, user, phrase, colour).await)
    }

    async fn recall_days(
        &self,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<u8, Error> {
        let _counted = self.call(bus, &header).await?;
        Ok(self.0.config()?.recall.days)
    }

    async fn import_scenes(
        &self,
        user: &str,
        scenes: zbus::OwnedFd,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        self.audited(&call, "recall-import", user, self.0.import_scenes(&call, user, scenes.into()).await)
    }

    async fn review_scenes(
        &self,
        sitting: Sitting,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        self.audited(&call, "recall-review", &sitting.user, self.0.review_scenes(&call, &sitting).await)
    }

    async fn reset(
        &self,
        user: &str,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        self.audited(&call, "reset", user, self.0.reset(&call, user).await)
    }

    async fn explain(
        &self,
        user: &str,
        service: &str,
        seat: &str,
        supposed: Vec<&str>,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        let supposed = parse_factors(supposed)?;
        let explanation = self.0.explain(&call, (user, service, given(seat)), &supposed).await?;
        serde_json::to_string(&explanation).map_err(unavailable)
    }

    async fn reload(
        &self,
        #[zbus(connection)] bus: &Connection,
        #[zbus(header)] header: Header<'_>,
    ) -> Result<String, Error> {
        let call = self.call(bus, &header).await?;
        self.audited(&call, "reload", "", self.0.reload(&call).await)
    }

    /// Sent only to the caller whose attempt or enrolment is under way.
    #[zbus(signal)]
    async fn prompt(emitter: &SignalEmitter<'_>, prompt: Prompt) -> zbus::Result<()>;

    /// Sent only to the caller of `Record`.
    #[zbus(signal)]
    async fn recorded(emitter: &SignalEmitter<'_>, recorded: Recorded) -> zbus::Result<()>;

    /// Sent only to the caller who is enrolling. An empty list ends the display.
    #[zbus(signal)]
    async fn levels(emitter: &SignalEmitter<'_>, levels: Vec<Level>) -> zbus::Result<()>;
}

impl Service {
    /// For a caller who can wait until the TPM has been asked for the store's key.
    async fn call(&self, bus: &Connection, header: &Header<'_>) -> Result<Call, Error> {
        let call = Call::identify(bus, header, &self.0).await?;
        self.0.store.keeper.ready().await;
        Ok(call)
    }

    fn audited<T>(
        &self,
        call: &Call,
        action: &str,
        user: &str,
        result: Result<T, Error>,
    ) -> Result<T, Error> {
        self.0.audit.change(call, action, user, &result);
        result
    }
}

fn given(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

fn parse_factors(names: Vec<&str>) -> Result<Vec<Factor>, Error> {
    names.into_iter().map(parse_factor).collect()
}

fn parse_factor(name: &str) -> Result<Factor, Error> {
    name.parse().map_err(|unknown: tacit_factors::UnknownFactor| Error::Invalid(unknown.to_string()))
}
