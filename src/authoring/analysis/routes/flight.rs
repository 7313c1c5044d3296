//! A found path, measured so that an agent can be moved along it.

use glam::DVec3;

#[derive(Clone, Debug, PartialEq)]
pub struct Flight {
    points: Vec<DVec3>,
    /// Metres flown on reaching each point.
    distances: Vec<f64>,
}

impl Flight {
    pub fn new(points: Vec<DVec3>) -> Self {
        let legs = points.windows(2).map(|leg| leg[0].distance(leg[1]));
        let totals = legs.scan(0.0, |flown, leg| {
            *flown += leg;
            Some(*flown)
        });
        Self { distances: std::iter::once(0.0).chain(totals).collect(), points }
    }

    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    pub fn length(&self) -> f64 {
        self.distances.last().copied().unwrap_or_default()
    }

    /// The first `distance` metres of the path.
    pub fn until(&self, distance: f64) -> Vec<DVec3> {
        let passed = self.distances.partition_point(|&flown| flown < distance.min(self.length()));
        self.points.iter().take(passed).copied().chain([self.position_at(distance)]).collect()
    }

    /// Where the agent is after flying `distance` metres; beyond either end, at that end.
    pub fn position_at(&self, distance: f64) -> DVec3 {
        let next = self.distances.partition_point(|&flown| flown <= distance);
        match (next.checked_sub(1), self.points.get(next)) {
            (Some(last), Some(&ahead)) => {
                let leg = self.distances[next] - self.distances[last];
                self.points[last].lerp(ahead, (distance - self.distances[last]) / leg)
            }
            (None, Some(&start)) => start,
            (_, None) => self.points.last().copied().unwrap_or_default(),
        }
    }

    /// The way that the agent faces, averaged over `span` metres so that it turns smoothly.
    pub fn heading_at(&self, distance: f64, span: f64) -> DVec3 {
        let chord =
            self.position_at(distance + span / 2.0) - self.position_at(distance - span / 2.0);
        chord.normalize_or(DVec3::NEG_Z)
    }

    /// The eye and the target of a camera that follows an agent of `radius`. It flies the same
    /// curve a little later and less than the radius higher, so it passes through no wall either.
    pub fn chase(&self, distance: f64, radius: f64) -> [DVec3; 2] {
        let lag = (8.0 * radius).max(self.length() / 50.0).max(1.0);
        let ahead = distance.min(self.length()).max(lag);
        [self.position_at(ahead - lag) + DVec3::Y * 0.8 * radius, self.position_at(ahead)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_moves_at_an_even_speed_and_stops_at_the_ends() {
        let corner = DVec3::X * 3.0;
        let flight = Flight::new(vec![DVec3::ZERO, corner, corner, corner + DVec3::Y]);
        assert_eq!(flight.length(), 4.0);
        let positions = [-1.0, 1.5, 3.0, 3.5, 9.0]
            .map(|distance| flight.position_at(distance).truncate().to_array());
        assert_eq!(positions, [[0.0, 0.0], [1.5, 0.0], [3.0, 0.0], [3.0, 0.5], [3.0, 1.0]]);
        assert_eq!(flight.heading_at(4.0, 1.0), DVec3::Y);
        assert_eq!(Flight::new(vec![corner]).position_at(1.0), corner);
    }
}
