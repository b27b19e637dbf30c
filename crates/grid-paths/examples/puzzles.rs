//! The three questions as LeetCode asks them, on a `Vec<Vec<i32>>`. Needs only `grid-paths`.

use grid_paths::{Arrows, Ends, Grid, Planner, Terrain, Walk};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// 2812: how far from every thief can a route stay?
fn maximum_safeness_factor(grid: Vec<Vec<i32>>) -> Result<i32> {
    let grid = Grid::try_from(grid)?;
    let planner = Planner::new(Terrain::from_hazards(&grid)?);
    Ok(planner.best_clearance(Ends::corners(grid.shape()))?? as i32)
}

/// 3286: can a walker cross with health to spare?
fn find_safe_walk(grid: Vec<Vec<i32>>, health: u64) -> Result<bool> {
    let grid = Grid::try_from(grid)?;
    Ok(Walk::new(&grid).least_damage(Ends::corners(grid.shape()))?? < health)
}

/// 1368: how few arrows must turn?
fn min_cost(grid: Vec<Vec<i32>>) -> Result<usize> {
    let grid = Grid::try_from(grid)?;
    Ok(Arrows::new(&grid).fewest_changes(Ends::corners(grid.shape()))??)
}

fn main() -> Result<()> {
    let thieves = vec![vec![0, 0, 1], vec![0, 0, 0], vec![0, 0, 0]];
    println!("safeness factor: {}", maximum_safeness_factor(thieves)?);

    let fire = vec![vec![0, 1, 0], vec![1, 1, 1], vec![1, 1, 0]];
    println!("survives on 3 health: {}", find_safe_walk(fire, 3)?);

    let signs = vec![vec![1, 1, 3], vec![3, 2, 2], vec![2, 2, 4]];
    println!("arrows to turn: {}", min_cost(signs)?);
    Ok(())
}
