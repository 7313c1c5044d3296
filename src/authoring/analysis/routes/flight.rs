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

    /// The part of the path between two distances along it.
    pub fn between(&self, from: f64, to: f64) -> Vec<DVec3> {
        let inside =
            self.points.iter().zip(&self.distances).filter(|(_, at)| from < **at && **at < to);
        let inside = inside.map(|(point, _)| *point);
        [self.position_at(from)].into_iter().chain(inside).chain([self.position_at(to)]).collect()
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

    /// The direction of the line that is flown next after `distance`; at the end, of the last.
    pub fn direction_at(&self, distance: f64) -> DVec3 {
        let next = self.distances.partition_point(|&it| it <= distance && it < self.length());
        let line = self.points.get(next.saturating_sub(1)..=next);
        line.map_or(DVec3::ZERO, |line| (line[line.len() - 1] - line[0]).normalize_or_zero())
    }

    /// The path cut at each of `stops`, which are among its points, and begin and end it.
    pub fn legs(&self, stops: &[DVec3]) -> Vec<Self> {
        let mut rest = &self.points[..];
        let mut legs = Vec::new();
        for stop in stops.get(1..stops.len().saturating_sub(1)).unwrap_or_default() {
            let Some(end) = rest.iter().position(|point| point == stop) else { break };
            legs.push(Self::new(rest[..=end].to_vec()));
            rest = &rest[end..];
        }
        legs.push(Self::new(rest.to_vec()));
        legs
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
        assert_eq!([0.0, 3.0, 4.0].map(|it| flight.direction_at(it).y), [0.0, 1.0, 1.0]);
        assert_eq!(Flight::new(vec![corner]).position_at(1.0), corner);
    }
}
