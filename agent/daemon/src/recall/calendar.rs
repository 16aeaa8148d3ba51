//! The local day, and times in the owner's words.

use jiff::{Timestamp, ZonedDateTime, civil::Date, tz::Offset};
use tacit_factors::recall::{Day, Moment, challenge::Period};
use tacit_protocol::Error;
use tacit_screen::When;

use crate::agent::unavailable;

pub fn today() -> Result<Day, Error> {
    let now = ZonedDateTime::now();
    let now = Moment::new(now.timestamp().as_second(), now.offset().seconds());
    now.map(Moment::day).map_err(|_| unavailable("This machine's clock is not set."))
}

pub fn when(period: Period) -> When {
    when_on(ZonedDateTime::now().date(), period)
}

/// "Today" and "yesterday" go by the calendar, as a person's do, and only ever stand beside the date.
fn when_on(today: Date, period: Period) -> When {
    let date = |day: Day| Date::constant(1970, 1, 1).saturating_add(jiff::Span::new().days(day.0));
    let clock = |moment: Moment| {
        let offset = Offset::from_seconds(moment.offset_s()).unwrap_or(Offset::UTC);
        offset.to_datetime(Timestamp::from_second(moment.unix_s()).unwrap_or_default()).strftime("%H:%M")
    };
    let day = date(period.day());
    let start = match (today - day).get_days() {
        0 => "Today, from",
        1 => "Yesterday, from",
        _ => "From",
    };
    When {
        day: day.strftime("%A %-d %B").to_string(),
        hours: format!("{start} {} to {}", clock(period.from), clock(period.until)),
        day_before: date(period.day().previous()).strftime("%A").to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_evening_is_named_by_the_day_that_it_ended_on_the_wearers_clock() {
        // 1 January 2027 at 08:10, and the next 01:30, two hours east of UTC.
        let [from, until] = [1_798_783_800, 1_798_846_200].map(|unix_s| Moment::new(unix_s, 7200).unwrap());
        let on = |day| when_on(Date::constant(2027, 1, day), Period { from, until });
        assert_eq!([on(2).day, on(2).day_before], ["Friday 1 January", "Thursday"]);
        let starts = ["Today, from", "Yesterday, from", "From"];
        assert_eq!([1, 2, 3].map(|day| on(day).hours), starts.map(|start| format!("{start} 08:10 to 01:30")));
    }
}
