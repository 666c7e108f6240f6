# Tuning of the nodes. To change it, pass a file like this one as `--params` or `params:=`.
# What is an option of `imitate learn` (clip, seed, prior, trials...) is not set here.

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
    lean: true                # false leaves only the PCA directions as actions, as in the paper
    learn_steps: true         # make up for footsteps that miss their place or time in the trials
    message_components: 10    # the most that a message of belief propagation keeps
    # Standard deviations. Lengths are in sole widths.
    latent_deviation: 0.05    # prior of a latent action
    lean_deviation: 0.6       # prior of a lean
    teacher_deviation: 0.3    # evidence: the latent is the teacher's
    pressure_deviation: 0.06  # evidence: the centre of pressure is where it should be
    tipping_deviation: 0.3    # evidence: the sole does not turn, rad/s
    lean_change_deviation: 0.05  # evidence: the lean changes little from step to step
    residual_share: 0.8       # of the last trial's unexplained error, that the next plan leans against
    babbling_latent: 0.04
    babbling_lean: 0.08

/**/coach:
  ros__parameters:
    babbling: 1               # trials of exploration before the first plan
    gentle: true              # babble about small or shortened versions, not the whole motion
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
