//! What the traffic so far says: where it jams, and whether each squad does what is expected.

use super::timeline::Timeline;
use crate::analysis::traffic::{Bottleneck, Measure, Verdict};
use crate::picture::{Figure, Mark};

/// Seconds of play for which one survey is good.
const SHELF_LIFE: f64 = 0.5;

pub struct Jams {
    /// The worst first.
    pub bottlenecks: Vec<Bottleneck>,
    /// For the squads whose orders lead somewhere.
    pub verdicts: Vec<Verdict>,
    pub heat_map: Option<Figure>,
    measure: Option<Measure>,
    time: f64,
}

impl Jams {
    pub fn survey(timeline: &Timeline, measure: Option<Measure>) -> Self {
        let (now, document) = (&timeline.now, &timeline.now.setting.document);
        let heat_map = measure.map(|measure| {
            let map = now.traffic.heat_map(measure);
            let title = if measure == Measure::Traffic { "Traffic" } else { "Waiting" };
            let mut figure = Figure { drawings: map.drawings(), ..Figure::new(title) };
            map.legend()
                .into_iter()
                .for_each(|(color, words)| figure.key(Mark::Fill(color), words));
            figure
        });
        Self {
            bottlenecks: now.traffic.bottlenecks(document),
            verdicts: now.traffic.verdicts(&now.crowd, document),
            heat_map,
            measure,
            time: now.crowd.time(),
        }
    }

    /// Whether it will still do, a little further on in the same play.
    pub fn is_fresh(&self, timeline: &Timeline, measure: Option<Measure>) -> bool {
        self.measure == measure
            && (0.0..SHELF_LIFE).contains(&(timeline.now.crowd.time() - self.time))
    }
}
