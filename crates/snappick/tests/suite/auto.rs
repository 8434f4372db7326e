//! `Engine::Auto`: where each query goes, and what happens when the GPU fails.

use snappick::*;
use snappick_testkit::scenes::{front_ortho, plate, scene_of};

use crate::{as_if_on_hardware, item, own_device};

const CURSOR: [f64; 2] = [520.0, 470.0];

fn scene() -> Scene {
    scene_of(&[plate([0.0; 2], [1.0; 2], 0.0)])
}

fn marquee() -> Select {
    Select::marquee([400.0; 2], [600.0; 2])
}

/// How many passes a query takes. Its answer must be the CPU's, and `engine_for` must foretell it.
#[track_caller]
fn passes<Q: Query<Answer: PartialEq>>(picker: &Picker, query: &Q) -> u64 {
    let (view, before) = (front_ortho().view(), picker.gpu_stats().passes);
    let foretold = picker.engine_for(query);
    let answer = picker.query_blocking(&scene(), &view, query).unwrap();
    assert!(answer == Picker::cpu().query_blocking(&scene(), &view, query).unwrap());
    let passes = picker.gpu_stats().passes - before;
    assert_eq!(foretold == Engine::Gpu, passes > 0);
    passes
}

#[track_caller]
fn assert_routes_each_query(picker: &Picker) {
    assert_eq!(picker.engine(), Engine::Gpu);
    assert_eq!(passes(picker, &Pick::at(CURSOR)), 0);
    assert_eq!(passes(picker, &Snap::at(CURSOR)), 0);
    assert_eq!(passes(picker, &PickRadius::at(CURSOR, 30.0)), 0);
    assert_eq!(passes(picker, &Drill::at(CURSOR)), 0);
    assert_eq!(passes(picker, &PickBatch::at([CURSOR; 100])), 0);
    assert_eq!(passes(picker, &marquee().with_mode(SelectMode::Crossing)), 0);

    assert_eq!(passes(picker, &Render::new()), 1);
    assert_eq!(passes(picker, &marquee()), 1);
    assert_eq!(passes(picker, &PickBatch::at([CURSOR; 2000])), 1);
    assert_eq!(picker.engine_for(&Pick::at(CURSOR).with_raw(true)), Engine::Gpu);
    assert_eq!(picker.engine_for(&Snap::at(CURSOR).with_raw(true)), Engine::Gpu);
    assert_eq!(passes(&picker.with_engine(Engine::Gpu).unwrap(), &Pick::at(CURSOR)), 1);
}

#[test]
fn on_hardware_it_makes_a_pass_only_for_what_a_pass_is_good_at() {
    as_if_on_hardware(|| assert_routes_each_query(&Picker::new_blocking(Engine::Auto).unwrap()));
}

#[test]
fn it_routes_in_the_same_way_on_the_hosts_device() {
    as_if_on_hardware(|| {
        let (device, queue) = own_device(wgpu::Limits::default());
        let picker = Picker::with_device(&device, &queue).unwrap();
        assert_eq!(passes(&picker, &Pick::at(CURSOR)), 1);
        assert_routes_each_query(&picker.with_engine(Engine::Auto).unwrap());
    });
}

#[test]
fn no_device_is_opened_before_a_query_needs_one_and_none_is_waited_for() {
    as_if_on_hardware(|| {
        let first_request_is_put_off = |_| {
            let picker = Picker::new_blocking(Engine::Auto).unwrap();
            assert_eq!(passes(&picker, &Snap::at(CURSOR)), 0);
            let _ticket = picker.request(&scene(), &front_ortho().view(), &marquee()).unwrap();
            picker.gpu_stats().passes == 0
        };
        // With an open device it never is. Without one it is, unless this thread sleeps meanwhile.
        assert!((0..5).any(first_request_is_put_off));
    });
}

#[test]
fn requests_made_while_the_device_opens_answer_for_their_own_scene() {
    as_if_on_hardware(|| {
        let (picker, view) = (Picker::new_blocking(Engine::Auto).unwrap(), front_ortho().view());
        let mut scene = scene();
        let waited = picker.request(&scene, &view, &marquee()).unwrap();
        scene.set_visible(item(0), false).unwrap();
        let [awaited, mut polled] =
            [(); 2].map(|()| picker.request(&scene, &view, &marquee()).unwrap());

        let answer = std::iter::repeat_with(|| polled.try_take()).flatten().next();
        assert_eq!(answer.unwrap().unwrap(), []);
        assert_eq!(pollster::block_on(awaited).unwrap(), []);
        assert_eq!(waited.wait_blocking().unwrap(), [item(0)]);
        assert_eq!((picker.gpu_stats().passes, picker.gpu_failure()), (3, None));
    });
}

#[test]
fn pictures_go_to_a_shared_device_only_if_it_is_hardware() {
    let on_gpu = crate::own_gpu();
    let is_hardware = on_gpu.adapter_info().unwrap().device_type != wgpu::DeviceType::Cpu;
    let picker = on_gpu.with_engine(Engine::Auto).unwrap();
    assert_eq!(passes(&picker, &Render::new()), u64::from(is_hardware));
}

#[test]
fn a_budget_that_is_set_before_the_device_opens_holds() {
    as_if_on_hardware(|| {
        let picker = Picker::new_blocking(Engine::Auto).unwrap();
        picker.set_gpu_budget(64 << 10);
        let scene = scene();
        picker.query_blocking(&scene, &front_ortho().view(), &marquee()).unwrap();
        assert!((1..=64 << 10).contains(&picker.gpu_stats().cluster_bytes));
    });
}

#[test]
fn a_picker_without_a_gpu_cannot_be_made_to_use_one() {
    assert_eq!(Picker::cpu().with_engine(Engine::Auto).unwrap().engine(), Engine::Cpu);
    let refusal = Picker::cpu().with_engine(Engine::Gpu);
    assert!(matches!(refusal, Err(Error::Gpu(GpuError::NoDevice(_)))));
}

#[test]
fn tickets_in_flight_when_the_device_is_lost_answer_for_their_own_scene() {
    as_if_on_hardware(|| {
        let (mut scene, view) = (scene(), front_ortho().view());
        let (device, queue) = own_device(wgpu::Limits::default());
        let picker =
            Picker::with_device(&device, &queue).unwrap().with_engine(Engine::Auto).unwrap();
        let [waited, awaited, mut polled] =
            [(); 3].map(|()| picker.request(&scene, &view, &marquee()).unwrap());
        scene.set_visible(item(0), false).unwrap();
        device.destroy();
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

        assert_eq!(waited.wait_blocking().unwrap(), [item(0)]);
        assert_eq!(pollster::block_on(awaited).unwrap(), [item(0)]);
        let answer = std::iter::repeat_with(|| polled.try_take()).flatten().next();
        assert_eq!(answer.unwrap().unwrap(), [item(0)]);
        assert!(matches!(polled.try_take(), Some(Err(Error::TicketSpent))));
        assert_eq!(picker.gpu_failure(), Some(&GpuError::DeviceLost));
        assert_eq!(passes(&picker, &Render::new()), 0);
    });
}

#[test]
fn an_image_past_a_limit_goes_to_the_cpu_and_the_next_does_not() {
    as_if_on_hardware(|| {
        let limits = wgpu::Limits { max_texture_dimension_2d: 512, ..Default::default() };
        let (device, queue) = own_device(limits);
        let picker =
            Picker::with_device(&device, &queue).unwrap().with_engine(Engine::Auto).unwrap();
        let image = picker.query_blocking(&scene(), &front_ortho().view(), &Render::new()).unwrap();
        assert_eq!((image.targets(), picker.gpu_failure()), (vec![item(0)], None));
        assert_eq!(passes(&picker, &marquee()), 1);
    });
}

#[test]
fn it_answers_after_a_shader_fails() {
    as_if_on_hardware(|| {
        // The shader that reduces a selection runs in groups of 64.
        let limits =
            wgpu::Limits { max_compute_invocations_per_workgroup: 1, ..Default::default() };
        let (device, queue) = own_device(limits);
        let on_gpu = Picker::with_device(&device, &queue).unwrap();
        let (picker, view) = (on_gpu.with_engine(Engine::Auto).unwrap(), front_ortho().view());
        assert!(on_gpu.query_blocking(&scene(), &view, &marquee()).is_err());
        assert_eq!(picker.query_blocking(&scene(), &view, &marquee()).unwrap(), [item(0)]);
        assert!(matches!(picker.gpu_failure(), Some(GpuError::Rejected(_))));
        assert_eq!(passes(&picker, &Render::new()), 0);
    });
}

#[test]
fn bad_input_is_no_failure_of_the_gpu() {
    as_if_on_hardware(|| {
        let picker = crate::own_gpu().with_engine(Engine::Auto).unwrap();
        let nowhere = Select::marquee([f64::NAN; 2], [9.0; 2]);
        let refusal = picker.request(&scene(), &front_ortho().view(), &nowhere);
        assert!(matches!(refusal, Err(Error::Invalid { field, .. }) if field == "polygon"));
        assert_eq!(passes(&picker, &marquee()), 1);
    });
}
