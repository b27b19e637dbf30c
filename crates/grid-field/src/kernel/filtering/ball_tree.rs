//! A ball tree (Omohundro, 1989): nested bounding spheres, split at the median of their longest axis.

use grid_core::Error;
use grid_core::internal::{Ball, Geocentric, reserve, squared_chord};

/// A node with no more leaves is not split.
const BUCKET: usize = 4;

pub(crate) struct BallTree<T> {
    leaves: Vec<(Ball, T)>,
    /// The root is 1, and the children of `n` are `2n` and `2n + 1`. Each has half of its parent's leaves.
    nodes: Vec<Option<Ball>>,
}

impl<T> BallTree<T> {
    pub(crate) fn new(mut leaves: Vec<(Ball, T)>) -> Result<Self, Error> {
        let (mut nodes, count) =
            (Vec::new(), 2 * leaves.len().div_ceil(BUCKET).next_power_of_two());
        reserve(&mut nodes, count)?;
        nodes.resize(count, None);
        split(&mut leaves, &mut nodes, 1);
        Ok(Self { leaves, nodes })
    }

    pub(crate) fn leaves(&self) -> &[(Ball, T)] {
        &self.leaves
    }

    /// Shows `enter` the balls from the root down, those nearer to `point` first, with its position in
    /// [`Self::leaves`] if one is a leaf. It says whether to look inside.
    pub(crate) fn search(
        &self,
        point: Geocentric,
        enter: &mut impl FnMut(Ball, Option<usize>) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut stack = vec![(1, 0..self.leaves.len())];
        while let Some((node, leaves)) = stack.pop() {
            if !self.nodes[node].map_or(Ok(false), |ball| enter(ball, None))? {
                continue;
            }
            if leaves.len() <= BUCKET {
                leaves
                    .into_iter()
                    .try_for_each(|at| enter(self.leaves[at].0, Some(at)).map(drop))?;
                continue;
            }
            let middle = leaves.start + leaves.len() / 2;
            let mut halves = [(2 * node, leaves.start..middle), (2 * node + 1, middle..leaves.end)];
            let away = |node: usize| self.nodes[node].map(|ball| squared_chord(ball.centre, point));
            if away(2 * node) < away(2 * node + 1) {
                halves.reverse();
            }
            stack.extend(halves);
        }
        Ok(())
    }
}

fn split<T>(leaves: &mut [(Ball, T)], nodes: &mut [Option<Ball>], node: usize) {
    nodes[node] = Ball::around(leaves.iter().map(|leaf| leaf.0));
    let Some(Ball { centre, .. }) = nodes[node].filter(|_| leaves.len() > BUCKET) else { return };
    let spreads = leaves.iter().fold([0.0; 3], |sums, (ball, _)| {
        std::array::from_fn(|axis| sums[axis] + (ball.centre[axis] - centre[axis]).abs())
    });
    let axis = (1..3).fold(0, |best, axis| if spreads[axis] > spreads[best] { axis } else { best });
    let middle = leaves.len() / 2;
    leaves.select_nth_unstable_by(middle, |a, b| a.0.centre[axis].total_cmp(&b.0.centre[axis]));
    let (low, high) = leaves.split_at_mut(middle);
    split(low, nodes, 2 * node);
    split(high, nodes, 2 * node + 1);
}
