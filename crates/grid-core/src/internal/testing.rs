//! What the property tests of every crate share.

use std::cell::Cell;
use std::fmt::Debug;
use std::sync::LazyLock;

use fearless_simd::Level;
use proptest::arbitrary::any;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::simd::FORCED;

/// Sides on both hands of the tile, vector and word sizes.
pub const SIDES: [usize; 20] =
    [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 127, 130];

/// `cases` cases from a fixed seed, or from `PROPTEST_RNG_SEED` if that is set.
pub fn config(cases: u32) -> Config {
    let mut config = Config { cases, failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(2812);
    }
    config
}

/// Runs `test` on so many `cases`. It says whether its case got as far as what it means to test, and a
/// third of them must.
#[track_caller]
pub fn on_cases(cases: u32, test: impl Fn(Dice) -> Result<bool, TestCaseError>) {
    let reached = Cell::new(0);
    let count = |seed| {
        test(Dice(seed)).map(|has_reached| reached.set(reached.get() + u32::from(has_reached)))
    };
    TestRunner::new(config(cases))
        .run(&any::<u64>(), count)
        .unwrap_or_else(|error| panic!("{error}"));
    assert!(3 * reached.get() >= cases, "only {} of {cases} cases were tested", reached.get());
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        best.as_sse2().map(Level::Sse2),
        best.as_avx2().map(Level::Avx2),
        best.as_avx512().map(Level::Avx512),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [Some(best)];
    levels.into_iter().flatten().collect()
}

static BACKENDS: LazyLock<Vec<(Level, ThreadPool)>> = LazyLock::new(|| {
    let backend = |level: Level, threads| {
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        (
            level,
            builder
                .start_handler(move |_| FORCED.set(Some(level)))
                .build()
                .expect("threads for a test"),
        )
    };
    levels()
        .into_iter()
        .flat_map(|level| [1, 2, 7].map(|threads| backend(level, threads)))
        .collect()
});

/// Runs `job` at every SIMD level of this CPU on 1, 2 and 7 threads, and returns its result.
///
/// # Panics
///
/// If two runs disagree.
pub fn on_every_backend<R: PartialEq + Debug + Send>(job: impl Fn() -> R + Sync) -> R {
    let expected = job();
    for (level, pool) in BACKENDS.iter() {
        let threads = pool.current_num_threads();
        assert!(pool.install(&job) == expected, "another result at {level:?} on {threads} threads");
    }
    expected
}

/// A small seeded generator (SplitMix64), for grids too large to draw from proptest cell by cell.
#[derive(Clone, Debug)]
pub struct Dice(pub u64);

impl Dice {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From 0 to `bound - 1`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.bits() % bound as u64) as usize
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.unit() < share
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A shape whose sides are among [`SIDES`] and at most `most`.
    pub fn shape(&mut self, most: usize) -> crate::Shape {
        let sides = &SIDES[..SIDES.partition_point(|&side| side <= most)];
        crate::Shape::new(self.pick(sides), self.pick(sides)).expect("small sides")
    }

    /// A volume whose sides are among [`SIDES`], of at most so many `cells`.
    pub fn volume(&mut self, cells: usize) -> crate::Shape {
        let mut draw = || [(); 3].map(|()| self.pick(&SIDES));
        let fits = |sides: &[usize; 3]| sides.iter().product::<usize>() <= cells;
        let [slices, rows, cols] = std::iter::repeat_with(&mut draw).find(fits).expect("no end");
        crate::Shape::volume(slices, rows, cols).expect("small sides")
    }

    pub fn cell(&mut self, shape: crate::Shape) -> crate::Cell {
        shape.cell_at(self.below(shape.area()))
    }

    /// A mask of about `share` of the cells.
    pub fn mask(&mut self, shape: crate::Shape, share: f64) -> crate::Mask {
        crate::Mask::from_fn(shape, |_| self.chance(share)).expect("a small mask")
    }
}

/// A raster of this `shape` in the sinusoidal projection, perhaps turned: a few metres of the Earth, or
/// more than all of it.
pub fn sinusoidal(dice: &mut Dice, shape: crate::Shape) -> crate::Ground {
    let span = dice.pick(&[1e-3, 1.0, 60.0, 400.0]);
    let side = span / shape.rows().max(shape.cols()) as f64;
    let (north, turn) = (140.0 * dice.unit() - 70.0, dice.pick(&[0.0f64, 0.4]).sin_cos());
    let east = dice.pick(&[0.0, 100.0, 179.9999]) * north.to_radians().cos();
    crate::Ground::projected(crate::Ellipsoid::WGS84, move |row, col| {
        let (down, across) = (row - shape.rows() as f64 / 2.0, col - shape.cols() as f64 / 2.0);
        let latitude = north + side * (across * turn.0 - down * turn.1);
        let x = east + side * (across * turn.1 + down * turn.0);
        let longitude = x / latitude.to_radians().cos();
        (latitude.abs() < 90.0 && longitude.abs() <= 180.0).then_some([longitude, latitude])
    })
}
