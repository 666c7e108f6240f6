"""The ROS 2 layer: thin nodes around the library, and what starts them. Nothing else imports ROS.

docs/nodes.md lists the nodes, and the types of a run's topics and services. This gives their contents. Names
are relative, and can be remapped. A run ends when one of its nodes does, unless that is a display.

A backend's samples
-------------------

The first five come at 50 Hz of the robot's time, and share their stamps.

    joint_states     The encoders. `velocity` is the link's own, or else from differences. `effort` is empty
                     unless the link measures torques.
    joint_commands   The targets that were really sent. For motors, `effort` is the torque that was asked for.
    foot_pressure    The pads by name, with newtons in `effort`. It is empty for a robot with none.
    tracking_errors  The `balance.feedforward.ERROR_NAMES`, in `position`. It is empty unless the controller
                     steers by a plan.
    imu              The gyro and the accelerometer, with no orientation.
    odom, pose       At 25 Hz: the root link's pose in the frame `odom`, and its twist in its own. A physical
                     robot's comes from its legs and its inertial unit, and the simulator's is the truth.

Commands
--------

A `JointTrajectory` of several points is a trial, and the robot ramps gently to the first point if it must.
One point is a live target. Velocities are not read. A refused command moves nothing. These are refused:

- A motion with a value that is not finite, out of range or too fast. Likewise one that parts two joints on
  one motor, or that moves a limb's joint which the link does not drive.
- A table of angles that moves a foot of a robot with motors, since it has no contacts to balance by.
- A live target that cannot be reached in its time and is far from the last. The first after a pause is
  approached slowly instead; see `control.live_stream`.
- Any command while a trial, a stop or a recovery step is under way, or while two processes publish on
  `joint_trajectory`. The live stream that is under way goes on.

A physical robot is disarmed when the last publisher on `joint_trajectory` goes, or when a commander's
`heartbeat` ceases. A commander of your own is held to a heartbeat only if it advertises that topic.

The array topics
----------------

The docstring of the package `runs` specifies the arrays that are also stored in files.

    teacher/motion       Those of teacher.npz.
    reference/motion     Those of reference.npz.
    trials               Every trial so far, a message each, as in trials/001.npz. `id` counts them.
    forward_model/model  Those of knowledge.npz. `id` is the number of trials in it.
    plan/request         The trial's number as `id`, the id of the `model` to use, and a `planner.Request`:
                         `trouble_s`, the commands to `avoid`, how many times `softer` the servos stood,
                         `base.*` and `wish`. That is 0 for gentle and 2 for full babbling, 3 for a plan, 4
                         for a slower plan, and 5 for low jumps.
    plan/attempt         `id`, and a trial's arrays without `readings.*`, `ending`, `backed_out_s` and
                         `source`.
    coach/reference      `id`, and the base trajectory of the trial under way.
    balance_plan         The next trial's `commands.*` without that prefix, less the three that the
                         `JointTrajectory` stands for. `headings`, `positions` and `postures` may be left out.
                         With `resumes`, a robot that has stepped to save itself goes on with the plan. `id`
                         is the CRC-32 of the trial's id.

The services `forward_model/fit` and `planner/plan` publish their result, and answer with its id. A call can
overtake the message that it is about, so the coach repeats it until the id is right. `coach/progress` has the
trial in words as its `message`, and the keys `folder`, `trial` and `falls`.

The keys of `status`
--------------------

Its `message` is the state. `diagnostics` repeats it, and so does `/diagnostics` under the node's full name.

    reason, cause            Why it is in that state: in words, and as the name of a `control.states.Cause`,
                             such as STOP_REQUESTED.
    trial, ending            The last trial's id, and the state in which it ended.
    backed_out_s, cancelled  When the robot gave that trial up, or nan; and 1 if it did so on request.
    first_stamp, last_stamp  Nanoseconds of that trial's first and last sample. They end 1 s after the motion.
    samples                  A listener has the whole trial once it has this many between those stamps.
    afoot                    1 while the mirror has the feet out of the stance.
    refused, refusal         The id of the last command that was refused, and why.
    plan                     The `id` of the balance plan that is held, or -1.

A physical robot's link adds these. A run stores `calibration`, `adapter` and `network`, and is played only
where they match.

    HOAP-2     `battery_volts`, `lost_reports`, `bad_frames`, a hash of its `calibration`, and the
               `pulse_factors` for reading vendor files. `gyro_zero`, `imu_counts` and `pad_counts` are the
               raw counts that a calibration is made from.
    Dynamixel  `battery_volts`, `hottest_celsius`, `cycle_ms`, `failed_reads`, a hash of the joint offsets as
               `calibration`, and the serial number of the USB `adapter`.
    Unitree    `mode_machine`, `battery_percent`, `hottest_celsius`, `failed_reads` (such as states with a
               wrong CRC), and the `network`, which is loopback or wired.

The mirror's topics
-------------------

The node `clip` streams a file on `markers`. The node `camera` publishes the 14 joint centres there, with the
picture's stamp. It reads `image`, unless its parameter `camera` names a device or a file. Both `image` and
`markers` are read best effort, and only the newest counts. The mirror also reads the backend's `joint_states`
and `status`.

    markers           A `MarkerArray`, in which a point's name is its `text` or else its `ns`; or
                      `mocap4r2_msgs/Markers`. Points are in metres or millimetres, with z up. One that is
                      left out, deleted, NaN or at 0,0,0 is lost.
    joint_trajectory  One point for each frame, and every 15 ms without frames. Each starts on arrival, and is
                      within the speed limits of the last by its `time_from_start`.
    stride            A plain `Float64MultiArray`, best effort: the CRC-32 of the stream's id, and then a
                      `mocap.strides.Stride`. That is the lifted foot (0 left, 1 right, -1 neither), the left
                      foot's share of the weight, the hips' heading, their twist from the feet, and the left
                      ankle's place from the right in leg lengths. The id alone, or 0.5 s of silence, means
                      that there is no person.
    mirror/certainty  A `JointState` with each segment's certainty in `position`. It follows each frame's
                      command, with that frame's stamp. The values are renewed at about 30 Hz.
    mirror/status     A latched `DiagnosticStatus`: waiting, following, holding or returning, with a `reason`
                      and the segments that are `eased` to the stance.
    mirror/markers    A mocap4r2 stream as a `MarkerArray`, for the display and the recorder.

The motion server's topics
--------------------------

    motions/status  Latched: idle, starting, playing, canceling, or unavailable with a `reason`. In a motion
                    it has `request`, `name`, `elapsed_s` and `duration_s`, at 10 Hz.
    motions/result  The last 1,000 are latched: succeeded, canceled, aborted or rejected, with `request`,
                    `name` and `reason`.

The display's topics
--------------------

All are in the frame `odom`. `tf` and `tf_static` lie inside the run's namespace, so that two runs never mix.

    scene/robot      The robot, from `odom` and `joint_states`.
    scene/reference  A green ghost of the trajectory that the trial builds on or, with no coach, of the
                     commanded angles.
    scene/teacher    The teacher's skeleton and markers at the moment being imitated, or the mirror's points.
    scene/balance    A bar for each pad's pressure, a yellow pin at the centre of pressure, and the support
                     polygon.
    scene/footsteps  The planned steps in white, and the steps that were taken in cyan.
    scene/status     The trial's number, kind and verdict, the count of falls, and each segment's certainty.
    scene/clock      The samples' time. The viewers take it for `/clock`, and so start afresh when a bag is
                     played again.
    dcm              A `PointStamped` at the divergent component of motion.
    support_polygon  A `PolygonStamped`.

`view_robot.launch.py` starts the displays alone. With a `namespace` they watch that run or robot, and without
one the robot is posed with sliders.

Recordings
----------

`--record` writes every topic to a rosbag2 in MCAP: `RUN/recording/` for `learn`, and otherwise
`runs/recording/`. Its clock is the robot's, and its topics have no namespace. `joint_trajectory`, `markers`,
`stride` and `motions/play` are stored below `/recorded`, so that playing a bag moves no robot. Only killing
the recorder outright leaves a bag without its index and its last megabyte. The tests read bags with rosbags;
`ros2 bag play` has not been run on them. To watch one, run these in two terminals:

    ros2 launch imitation_ros view_robot.launch.py namespace:=/
    ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ros2 bag play RUN/recording

Parameters
----------

They are read once, at start-up. Each of `runs.options` names the nodes that take it, config/imitate.yaml has
the tuning, and `parameters` describes them all. With `use_sim_time` the simulator publishes `/clock`, and
another backend takes its stamps from there. Watchdogs always keep the computer's own time. These differ from
the options, or have none:

    start, end      A negative one is the clip's own.
    origin          The coach's name for `--from`.
    stored          The run or sequence whose teacher and reference are taken in place of the clip's.
    numbered        Take the first free name like `out`.
    manifest        A file of the options, which the coach stores and no learner sees.
    onlookers       The number of displays and recorders to wait for.
    options         The command's options as JSON, from which a player or a server words its refusals.
    source          The run or the file that the player plays.
    motions         The server's motions: a JSON object of each name and its run folder.
    once            End the mirror when its stream of markers has ended.
    into_run        Record into the run folder that the coach announces.
    outlives_runs   Tells the console that the backend stays when a run ends.
    service         Which of `arm`, `stop` and `reset` the operator's node calls.
"""
