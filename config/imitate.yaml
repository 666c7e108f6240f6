# Tuning of the nodes. To change it, pass a file like this one as `--params` or `params:=`.
# What is an option of `imitate learn` (clip, seed, prior, trials...) is not set here.
# `--method paper` reads none of the entries of forward_model, planner and coach, and refuses a changed one.

/**/mocap:
  ros__parameters:
    latent_dimensions: 4      # PCA directions of the teacher's pose

/**/forward_model:
  ros__parameters:
    learner: ipra             # or em, the baseline
    most_components: 8
    identify: true            # estimate the servos' give and lag, the joints' zeros and the IMU's mounting
    weigh: true               # and the links' masses

/**/planner:
  ros__parameters:
    stabilise: true           # false plays every planned trial open loop
    lean: true                # false leaves the centre of mass alone, in babbling and in planning
    message_components: 10    # the most that a message of belief propagation keeps
    # Standard deviations: the prior of a change of the feedforward, and the evidence that an error is 0.
    lean_deviation: 0.2       # a push, in sole widths
    task_deviation: 0.03      # the height and the swinging foot, in leg lengths; the trunk, in rad
    latent_deviation: 0.05    # the posture, along the teacher's PCA directions
    pressure_deviation: 0.06  # evidence: the DCM or, open loop, the centre of pressure
    error_deviation: 0.015    # evidence: the height, the swinging foot and the trunk
    teacher_deviation: 0.05   # evidence: the posture
    residual_share: 1.0       # of the errors that the trials repeat, that the next plan aims to cancel
    babbling_latent: 0.04
    babbling_lean: 0.08       # sole widths

/**/coach:
  ros__parameters:
    babbling: 1               # trials that identify the robot before the first plan
    gentle: true              # babble about a small version, not the whole motion
    patience: 6               # give up after this many plans in a row that do no better

/**/ros2_control:
  ros__parameters:
    # Names are under --controllers, unless they begin with /.
    controller: forward_position_controller   # its parameter `joints` gives the order of the commands
    commands_topic: forward_position_controller/commands
    joint_states_topic: joint_states
    imu_topic: imu_sensor_broadcaster/imu
    foot_pressure_topic: foot_pressure        # only for a robot whose description has pads
    stale_s: 0.1              # by the stamps: a topic that brings nothing new for this long stops the robot
    silence_s: 0.5            # the same for the joint states, by this machine's clock
