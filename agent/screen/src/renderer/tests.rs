use tacit_screen::{Board, Form, Layout, Point, Purpose, Target};

use super::*;
use crate::gallery::exhibits;
use crate::paint::{Rgb, Shape};

const SMALL: Panel = Panel { width: 800, height: 480, quarter_turns: 0 };
const SIZES: [(u32, u32); 14] = [
    (200, 200),
    (640, 480),
    (800, 480),
    (480, 800),
    (1024, 600),
    (1024, 768),
    (1280, 1024),
    (1366, 768),
    (1000, 1000),
    (1920, 1080),
    (1080, 1920),
    (1080, 2400),
    (3840, 2160),
    (5120, 1440),
];

struct Display {
    renderer: Renderer,
    frame: Vec<u8>,
}

impl Display {
    fn showing(panel: Panel, scene: &Scene, finger: &Finger) -> Self {
        let renderer = Renderer { fonts: Fonts::embedded_only(), ..Renderer::new(panel).unwrap() };
        let mut display = Self { renderer, frame: vec![0x55; panel.frame_bytes()] };
        let damage = display.update(Some(scene.clone()), finger);
        assert_eq!(damage, Damage { x: 0, y: 0, width: panel.width, height: panel.height });
        display
    }

    /// Checks that nothing changes outside the damage.
    fn update(&mut self, scene: Option<Scene>, finger: &Finger) -> Damage {
        let panel = self.renderer.panel;
        let mut copy = self.frame.clone();
        let damage = self.renderer.update(&mut self.frame, scene, finger).unwrap();
        assert_eq!(Damage::decode(damage.encode(), panel), Some(damage));
        for row in damage.y..damage.y + damage.height {
            let start = 4 * (row * panel.width + damage.x) as usize;
            let bytes = start..start + 4 * damage.width as usize;
            copy[bytes.clone()].copy_from_slice(&self.frame[bytes]);
        }
        assert!(copy == self.frame, "a change lies outside {damage:?}");
        damage
    }

    fn pixel(&self, x: u32, y: u32) -> Rgb {
        Rgb(u32::from_le_bytes(self.frame.as_chunks().0[(y * self.renderer.panel.width + x) as usize]))
    }
}

fn exhibit(name: &str) -> (Scene, Finger) {
    let (_, scene, finger) = exhibits(SMALL).into_iter().find(|exhibit| exhibit.0 == name).unwrap();
    (scene, finger)
}

fn moving_to(point: Point) -> Finger {
    Finger { trail: vec![point], ..Finger::default() }
}

#[test]
fn updates_leave_the_same_frame_as_a_full_redraw() {
    let mut random = fastrand::Rng::with_seed(2);
    for quarter_turns in 0..4 {
        let panel = Panel { quarter_turns, ..SMALL };
        let scenes = exhibits(panel);
        let (mut scene, mut whole) = (scenes[0].1.clone(), Finger::default());
        let mut display = Display::showing(panel, &scene, &whole);
        for step in 0..60 {
            let restaged = match random.u8(..4) {
                0 => Some(random.choice(&scenes).unwrap().1.clone()),
                1 => Some(Scene { seconds_left: Some(random.u32(..200)), ..scene.clone() }),
                _ => None,
            };
            scene = restaged.clone().unwrap_or(scene);
            let finger = Finger {
                clear: random.u8(..8) == 0,
                trail: (0..random.u8(..3)).map(|_| [0, 1].map(|_| 1.2 * random.f32() - 0.1)).collect(),
                lit: std::array::from_fn(|_| random.bool()),
                pointer: random.bool().then(|| [random.f32(), random.f32()]),
            };
            display.update(restaged, &finger);
            let earlier = if finger.clear { &[] } else { whole.trail.as_slice() };
            whole = Finger { trail: [earlier, &finger.trail].concat(), ..finger };
            assert!(
                display.frame == Display::showing(panel, &scene, &whole).frame,
                "step {step} on {panel:?}"
            );
        }
    }
}

#[test]
fn a_movement_or_a_second_damages_only_its_own_pixels() {
    let (scene, _) = exhibit("hostile-long");
    let mut display = Display::showing(SMALL, &scene, &moving_to([0.75, 0.5]));
    assert_eq!(
        display.update(None, &moving_to([0.775, 0.5])),
        Damage { x: 596, y: 236, width: 28, height: 8 }
    );
    assert_eq!(display.update(Some(scene.clone()), &Finger::default()), Damage::default());
    let tick = display.update(Some(Scene { seconds_left: Some(23), ..scene }), &Finger::default());
    assert!((1..70).contains(&tick.width) && (1..20).contains(&tick.height), "{tick:?}");
}

#[test]
fn a_turned_panel_shows_the_same_picture_upright() {
    let (scene, finger) = exhibit("touchpad");
    let upright = Display::showing(SMALL, &scene, &finger);
    for (quarter_turns, width, height) in [(1, 480, 800), (2, 800, 480), (3, 480, 800)] {
        let turned = Display::showing(Panel { width, height, quarter_turns }, &scene, &finger);
        for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
            let turn = |(x, y, width, height), _| (height - 1 - y, x, height, width);
            let (across, down, ..) = (0..quarter_turns).fold((x, y, width, height), turn);
            assert_eq!(turned.pixel(x, y), upright.pixel(across, down));
        }
    }
}

#[test]
fn dots_are_drawn_at_the_centres_of_the_cells_that_the_agent_tests() {
    let (scene, idle) = exhibit("log-in");
    for (width, height) in [(800, 480), (1366, 768), (1080, 1920)] {
        let display = Display::showing(Panel { width, height, quarter_turns: 0 }, &scene, &idle);
        let grid = Layout::new(width, height).grid;
        let mut cells: [Vec<Point>; 9] = Default::default();
        for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
            let point = [(x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32];
            if grid.contains(point) && display.pixel(x, y) == palette::MUTED {
                let [column, row] = grid.share(point).map(|share| 3.0 * share);
                cells[3 * row as usize + column as usize].push([column.fract(), row.fract()]);
            }
        }
        for (dot, axis) in cells.iter().flat_map(|dot| [(dot, 0), (dot, 1)]) {
            let middle = dot.iter().map(|point| point[axis]).sum::<f32>() / dot.len() as f32;
            assert!((middle - 0.5).abs() < 0.005, "{middle} at {width}x{height}");
        }
    }
}

#[test]
fn the_parts_of_the_screen_lie_within_it_and_apart() {
    let sweep =
        (200..8192).step_by(97).flat_map(|width| (200..8192).step_by(89).map(move |height| (width, height)));
    for (width, height) in sweep.chain(SIZES) {
        let Regions { screen, request, prompt, grid, status, cancel, .. } = Regions::new(width, height);
        assert_eq!(grid.width(), grid.height());
        let parts = [request, prompt, grid, status, cancel];
        for (index, &part) in parts.iter().enumerate() {
            assert!(!part.is_empty() && part.intersection(screen) == part, "{width}x{height}");
            assert!(
                parts[..index].iter().all(|other| other.intersection(part).is_empty()),
                "{width}x{height}"
            );
        }
    }
}

#[test]
fn no_scene_puts_anything_of_its_own_on_the_grid_or_the_button() {
    let mut fonts = Fonts::embedded_only();
    let (plain, _) = exhibit("log-in");
    for (width, height) in SIZES {
        let regions = Regions::new(width, height);
        let mut on_controls = |scene: &Scene| {
            let mut shapes = view::page(regions, scene, &mut fonts).shapes;
            shapes.extend(view::clock(regions, scene, &mut fonts).shapes);
            let touches = |shape: &Shape, part: Rect| !shape.bounds().intersection(part).is_empty();
            shapes.retain(|shape| touches(shape, regions.grid) || touches(shape, regions.cancel));
            shapes
        };
        for (name, scene, _) in exhibits(SMALL).into_iter().filter(|(_, scene, _)| scene.quiz.is_none()) {
            let purpose = match &scene.purpose {
                Purpose::Approve { .. } => plain.purpose.clone(),
                other => other.clone(),
            };
            let bare = Scene {
                purpose,
                stage: scene.stage,
                surface: scene.surface,
                grid: scene.grid,
                syllable: scene.syllable.clone(),
                ..plain.clone()
            };
            assert!(on_controls(&scene) == on_controls(&bare), "{name} at {width}x{height}");
        }
    }
}

#[test]
fn the_parts_of_a_quiz_lie_apart_and_a_touch_on_each_finds_it() {
    let forms = (2..=Quiz::MOST_PICTURES).map(|pictures| (Form::Select, pictures)).chain([(Form::YesNo, 1)]);
    for ((form, count), (width, height)) in forms.flat_map(|form| SIZES.map(|size| (form, size))) {
        let board = Board::new(width, height, form, count);
        let Regions { screen, request, prompt, status, cancel, grid, unit } = board.regions;
        let mut parts = vec![request, prompt, status, cancel, board.greeting, board.emblem, board.submit];
        parts.extend(board.choices.iter().chain(board.pictures.iter().filter(|_| form == Form::YesNo)));
        for (index, &part) in parts.iter().enumerate() {
            let is_apart = parts[..index].iter().all(|other| other.intersection(part).is_empty());
            assert!(!part.is_empty() && part.intersection(screen) == part && is_apart, "{width}x{height}");
        }
        let choices = (0..).zip(&board.choices).map(|(choice, &rect)| (Target::Choice(choice), rect));
        for (target, rect) in choices.chain([(Target::Submit, board.submit)]) {
            assert_eq!(board.target_at(board.middle_of(target)), Some(target));
            assert_eq!(rect.intersection(grid), rect, "a touchpad cannot reach it at {width}x{height}");
        }
        assert!(board.pictures[0].width() as f32 >= 135.0 * unit, "{count} at {width}x{height}");
    }
}

#[test]
fn a_picture_of_the_wrong_size_is_refused() {
    let (mut scene, finger) = exhibit("recall-pair");
    scene.quiz.as_mut().unwrap().pictures[1].0.pop();
    let mut renderer = Renderer::new(SMALL).unwrap();
    assert!(renderer.update(&mut vec![0; SMALL.frame_bytes()], Some(scene), &finger).is_err());
}
