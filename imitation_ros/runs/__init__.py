"""The run folder: what a run stores, and how it is read back.

This specifies format 4. Units are SI unless a name says otherwise. A release opens every earlier format, and
refuses a later one. Nothing is pickled.

Files
-----

    motion.csv              The accepted commands, with a row every 20 ms and linear between rows: `time`, the
                            `teacher_time` that the row imitates (empty in the leads), and each joint. A
                            failed run has best_attempt_NOT_SAFE_TO_PLAY.csv instead.
    summary.json            The result; see below.
    trials.csv              A row for each trial; see below.
    trials/001.npz          All of one trial. Only this is read back.
    trials/001_*.csv        For people: its `commands`, as in motion.csv; and its `sensors`, which are the
                            joints, gyro, accelerometer, pads and any torques.
    run.json                The `format`, the command's `settings`, the `versions` of what ran it, the `files`
                            that it wrote, and hashes of its `sources` and of a batch's `exports`. A physical
                            robot's `link` has the `calibration`, `adapter` and `network` of its backend's
                            status.
    teacher.npz             What was imitated.
    reference.npz           The first motion that was made of it.
    knowledge.npz           The model behind the last plan.
    stance.npz              What a physical or flawed robot sensed in its stance before the first trial. It
                            has the arrays of `readings.*` below, without that prefix.
    robot.yaml, robot.urdf  The robot as it was described, with simplified meshes in robot_meshes/.
    params.yaml             A copy of any `--params` file.
    robot_calibration.yaml  A copy of any calibration or joint offsets.
    trials_from/            Copies of the trials of the `--from` run, up to the accepted one.
    trials_experience/      Copies of the trials of the `--experience` run, and of some that it was given.
    sequence.yaml           Only in a joined run, whose trials are rehearsals on the identified model.
    report.html             The report. `imitate render` adds animation.gif, and `--record` adds recording/.

summary.json
------------

    format                 As in run.json.
    success, safe_to_play  Whether a trial was accepted, and whether a physical robot may play it.
    outcome, outcome_code  How the run stands, in words and as the lower-case name of a `coach.Outcome`:
                           learned, unfinished, budget_spent, same_fall, unlike_teacher, no_progress,
                           would_repeat or no_low_jump.
    trials, falls          Their numbers. `backed_out` counts the trials that were given up with no fall.
    fell_at                For each fall, its `trial`, `time_s` and `direction`.
    best_trial             The number of the accepted trial, or else of the best attempt; null if there is
                           none. `faults` (in words), `duration_s` and `figures` are that trial's.
    trial_faults           A list for each trial, worst first. A fault has a `code`, its `text`, and the
                           `limb` that was worst, if it names one. The code is fell, stopped, backed_out,
                           exploring, or the figure whose limit was broken.
    left_out               What the robot cannot do of the teacher's motion, in words.
    tempo                  The share of the teacher's speed that was asked for.
    slowed                 Each stretch of the best trial that is slower than that: `start_s` and `end_s` in
                           the window, its `factor`, the lower-case name of the `balance.limit.Limit` that
                           holds for most of it as `limit`, and any `joint`.
    extra_mass_kg          By link, where the identified mass differs notably from the description's.
    findings               Other such differences, in words. `finding_links` has the link of each.
    flawed_specimens       If the motion was replayed: on how many it `held`, `of` how many.
    rehearsed              Only in a joined run, where it is true.

trials.csv
----------

    trial, kind     Its number, from 1; and reference, babbling or planned.
    fell, accepted  1 or 0.
    ending          done, fallen, fault, disarmed or backed_out.
    direction       Which way it fell.
    faults          Why it was not accepted, in words.
    duration_s      The length of its plan. `balanced_s` is for how long of that the robot kept its balance.

The other columns are the figures that `imitation.verdict` defines. One that does not apply is empty.

Arrays
------

Read every array as float64. Joints are in the URDF's order, and pairs are left, then right. Quaternions are
x, y, z and w. Shapes are in parentheses, and an array without one is a scalar.

teacher.npz:

    rate, start   Frames a second, and the clip's second at frame 0.
    points        (frames, 14, 3) the hip, knee, ankle, toe, shoulder, elbow and wrist of each side.
    contacts      (frames, 2) 1 for a foot on the floor.
    certainty     (frames, 14) 1 where a point was measured, and less where it was filled in.
    orientations  (frames, 3, 3, 3) the axes of the head and each hand in the chest's, NaN where unknown.
    bridged       (frames,) above 0 where `mocap.bridging` has replaced the person's motion.
    markers       (frames, n, 3) the raw markers, NaN where hidden.
    latent        (frames, 4) the PCA latent. The parameter `latent_dimensions` sets its width.

reference.npz holds a trajectory, whose knots are 40 ms apart:

    configurations  (knots, 7 + joints) the root's position and quaternion, and the joint angles.
    teacher_times   (knots,) the second of the window that a knot imitates, NaN in the leads.
    postures        (knots, joints) the retargeted angles.
    leans           (knots, 3) the root's rotation vector, with its heading taken out.
    contacts        (knots, 2) 1 for a planted foot.
    lifts           (knots, 2) the height that each sole is to clear.
    headings        (knots,) how far the teacher has turned.
    strides         (knots, 2) where a step lands, how far the left foot is to lead the right.
    twists          (knots,) the chest's twist against the hips, NaN for any.
    pitches         (knots, 2) how far a planted foot raises its heel or, if negative, its toe.
    pivots          (knots, 2) how far it has turned on that heel or toe so far.
    course          (knots, 2) the path between the teacher's feet, at the robot's size.
    pushes          (knots, 2) how far ahead and left of the model's zero-moment point the centre of pressure
                    is expected.
    limits          (knots,) why a knot was slowed, as `balance.limit` numbers it, or 0.
    tempo           The share of the teacher's speed that was asked for.

It also has the retargeter's `certainty` (frames, 5) for each segment, and the `latent_spaces.*` that
`retarget.latent_spaces` gives for the report.

trials/001.npz:

    kind, ending          Indices, from 0, into the words that trials.csv has for them above.
    backed_out_s          When the robot gave the motion up, or NaN. If it then stayed up, `ending` is done.
    source                0 for a run's own trial. Among copies, it is 1 higher for each run further back.
    base.*                The trajectory that the trial builds on.
    joint_offsets, leans  (knots, joints) and (knots, 2): what babbling added to the joint angles, and to the
                          place of the centre of mass.
    variances             (steps, 13) of each planned action, 80 ms apart. Empty unless it was planned.
    predicted             (steps, 9) the errors that the model expected, if it had a residual.
    commands.*            The `balance.plan.Plan`, with a row every 20 ms: `times`, `angles` and
                          `teacher_times`; the `contacts`, and the feet's `shares` of the weight; the
                          `centres` of mass; the `soles` and their `headings`; the root's `positions` and its
                          `attitudes` as quaternions; and the `postures`.
    commands.feedforward  (rows, 9 + joints) if present, the errors that the controller is to expect: of the
                          DCM (as a push), the height, the swinging foot, the trunk and each joint.
    commands.feedback.*   If the plan has feedback, the identified robot, as in knowledge.npz.
    commands.bare         If present, the plan is played as a table, with nothing to catch the robot.
    readings.*            A sample every 20 ms: `times`, `angles`, `gyro`, `acceleration`, `pressures` (with
                          no columns if there are no pads), and the `commands` that were really sent.
    readings.speeds       (samples, joints) only from a link that takes torques. So are `readings.torques` and
                          `readings.demands`, which are means since the last sample: of the torques that the
                          motors reported, and of those that the newest command asked for.
    readings.errors       (samples, 10) only with feedback: the first nine errors of the feedforward as they
                          came, and then `overstep`. They are NaN in recovery steps.

knowledge.npz holds a `robot.specimen.Specimen`, which explains its arrays, and the forward model:

    extra_masses            (1 + joints,) of the root link, and of the link that each joint moves.
    trunk_shift, imu_mount  (3,) each: the shift of the root link's centre of mass, and the inertial unit's
                            rotation vector.
    zeros, compliance, lag  (joints,) each, of the servos. So is `inertia`.
    strength, friction      (joints,) each: a motor's true torque over the reported one, and its dry friction.
    residual                (steps, 27) the teacher's time, and then the attempts' mean state and mean action.
                            Lengths are in leg lengths.
    dynamics.*              The mixture, once there is one: `log_weights`, `means`, Cholesky `factors`,
                            `state_size` and `version`.

What older runs lack
--------------------

A resumed run holds trials of several releases, so test for each array rather than for the format.

- An absent `pitches`, `pivots`, `course`, `pushes`, `limits` or `friction` is 0, and an absent `tempo` or
  `strength` is 1. A teacher may lack `orientations` and `bridged`. A summary may lack `tempo`, `slowed`,
  `outcome_code` and `trial_faults`; `migration` then finds the codes from the sentences.
- Before format 4 there is no feedforward and no stance.npz. `joint_offsets` and `leans` hold the planned
  actions too, and `residual` has only the time and two errors of the centre of pressure. A trial's feedback
  may have `gains`, which are not used.
- Before format 3 there are no jumps and no joined runs.
- Format 1 lacks `twists`, `left_out`, all of run.json after `versions`, and the copies of the calibration and
  of earlier trials. Such a run reads those files where they were, and its `safe_to_play` is worked out again
  when it is opened. Its trials lack `commands.headings`, `positions` and `postures`, which are solved for
  when a trial is read. The stored commands and feedback are played unchanged.
- Runs of release 0.1 also lack `backed_out_s`, the planned balance, `readings.commands` and the newer
  figures. Their knowledge.npz has only `extra_masses` and `dynamics.*`.

A GPCCA model, format 1
-----------------------

It is an .npz file of `format`, the `robot`'s name, and a `fingerprint` of that name and its joints, ranges
and pads. A PART is each segment that has joints, or else the whole body:

    PART.latent   (pairs, size) the latent points.
    PART.human    (pairs, n) the human's limb directions, as `retarget.views` gives them.
    PART.robot    (pairs, joints) the robot's angles.
    PART.kernels  (2, 2) gamma and the noise, of the human's view and then of the robot's.
    PART.joints   (joints,) the indices of those joints.

A batch's clip.json, format 2
-----------------------------

It lies in a folder that is named after the clip, beside a run and an export for each window.

    format, seconds  Its version, and the clip's length.
    made_from        The batch's `options`, `longest_s` and export `format`; and hashes of the `robot` and of
                     the clip's files as `sources`.
    windows          Each has a `start` and an `end`. If it was not learned, it has `why_not` and any
                     `detail`, and `unfinished` if an error was the cause. Otherwise `safe_to_play` and
                     `left_out` are its run's, and `bridged_s` are the seconds that it does not imitate.
    left_out         The seconds outside the windows, by cause.

Format 1 has no hashes, and its windows have no `safe_to_play`.
"""
