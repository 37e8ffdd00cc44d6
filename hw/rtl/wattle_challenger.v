// From a message to each attempt's commitment hash and the bytes of its challenge (FIPS 204,
// Algorithm 7, lines 6, 15 and 16), a wave of LANES attempts at a time.
//
// It hashes the next wave while this one is judged, and waits before that wave's commitments until
// the wave is spent. Until then nothing depends on it, so a wave that is not needed stays unused.
module wattle_challenger #(
    parameter ROUNDS = 1,
    parameter LANES = 1,
    parameter BYTES = 4
) (
    input                       clk,
    input                       idle,  // stops all work, and leaves nothing secret in the sponges
    input                       begin_message,
    input                       begin_mu,
    input      [         511:0] tr,
    input      [         575:0] message,  // M', or mu
    input      [           6:0] message_len,
    // The last beat of a packet goes straight into the hash, in its place in M'.
    input                       has_beat,
    input      [           4:0] beat_at,
    input      [   8*BYTES-1:0] given_beat,
    output                      mu_done,
    output     [         511:0] mu,
    input                       spend,
    // The queue gives a block of w1 in three parts, each a cycle after its entry is named.
    output                      next_wave,  // from here on, entries are of the wave after
    output     [           4:0] entry,
    input      [ LANES*384-1:0] parts,
    output reg [ LANES*256-1:0] commitments,
    output                      wave_done,
    output     [LANES*1088-1:0] challenges  // with `wave_done`
);
  localparam [31:0] LAST_BEAT = 24 / ROUNDS - 1;
  // mu || w1 is 6 blocks and 16 bytes. The eighth permutation is the challenge's, and the one that
  // makes mu takes its place before the first wave.
  localparam [2:0] LAST_BLOCK = 6, CHALLENGE = 7;
  localparam [4:0] ZERO_ENTRY = 20;

  // FIPS 202, Algorithms 5 and 6: seven bits of one shift register for each round.
  function [7*24-1:0] round_constants(input [7:0] start);
    integer n;
    reg [7:0] lfsr;
    begin
      lfsr = start;
      for (n = 0; n < 7 * 24; n = n + 1) begin
        round_constants[n] = lfsr[0];
        lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
      end
    end
  endfunction
  localparam [7*24-1:0] CONSTANTS = round_constants(1);

  reg hashing, in_wave, makes_mu, is_spent;
  reg [4:0] beat;
  reg [2:0] permutation;
  reg [7*ROUNDS-1:0] constants;

  wire last_beat = beat == LAST_BEAT[4:0];
  wire waits = last_beat && permutation == LAST_BLOCK && !is_spent && !idle;
  wire between = hashing && last_beat && !waits && !idle;
  wire commits = between && permutation == LAST_BLOCK;
  wire begins_wave = between && permutation == CHALLENGE;
  wire [4:0] next_beat = waits ? beat : hashing && !last_beat ? beat + 1 : 0;
  wire [2:0] next_block = permutation + 1;
  wire [4:0] part = beat + 3 - LAST_BEAT[4:0];

  assign mu_done = begins_wave && makes_mu;
  assign wave_done = begins_wave && in_wave;
  assign next_wave = commits;
  assign entry = hashing && part < 3 && permutation != LAST_BLOCK ? 3 * {2'd0, next_block} + part
                                                                  : ZERO_ENTRY;

  integer b;
  always @(posedge clk) begin
    beat <= next_beat;
    for (b = 0; b <= LAST_BEAT; b = b + 1)
      if (next_beat == b[4:0]) constants <= CONSTANTS[7*ROUNDS*b+:7*ROUNDS];
    if (between) permutation <= next_block;
    if (begins_wave) {in_wave, makes_mu} <= 2'b10;
    is_spent <= spend || (is_spent && !commits);
    if (idle) {hashing, is_spent, beat} <= 0;
    if (begin_message || begin_mu)
      {hashing, in_wave, makes_mu, permutation} <= {2'b10, begin_message, CHALLENGE};
  end

  // What all lanes absorb. tr and mu are known a cycle ahead, and go in by way of the parts.
  wire stages_mu = hashing && beat == LAST_BEAT[4:0] - 1 && permutation == CHALLENGE && !makes_mu;
  wire stages = stages_mu || !hashing;
  wire [511:0] staged = hashing ? message[511:0] : tr;
  wire pads_w1 = between && permutation == LAST_BLOCK - 1;
  reg [1087:0] shared;
  reg is_message, ends, arrives;
  reg [1:0] source;  // of a byte of M'. As two bits, it leaves one LUT for each bit
  integer n;

  always @* begin
    shared = 0;
    for (n = 0; n < 72; n = n + 1) begin
      is_message = begin_message && n < 71 && n[6:0] < message_len;
      ends = begin_message && n[6:0] == message_len;
      arrives = has_beat && {27'd0, beat_at} == n / BYTES;
      source = {ends || (is_message && arrives), ends || (is_message && !arrives)};
      shared[512+8*n+:8] = source[1] ? (source[0] ? 8'h1f : given_beat[8*(n%BYTES)+:8])
                                     : (source[0] ? message[8*n+:8] : 8'h00);
    end
    if (pads_w1) shared[8*16+:8] = 8'h1f;
    if (commits) shared[8*32+:8] = 8'h1f;
    shared[1087] = begin_message || pads_w1 || commits;
  end

  wire keeps = hashing && !idle && (!begins_wave || makes_mu);
  wire [2:0] keep = {keeps && !commits && !begins_wave, keeps && !commits, keeps};

  genvar l;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : lanes
      wire [383:0] newest = parts[384*l+:384];
      reg [767:0] earlier;

      always @(posedge clk) begin
        earlier <= {newest, earlier[767:384]};
        if (stages) earlier[511:0] <= staged;
        if (commits) commitments[256*l+:256] <= challenges[1088*l+:256];
      end

      wattle_sponge #(.ROUNDS(ROUNDS)) sponge (
          .clk(clk), .advance(!waits), .constants(constants), .keep(keep),
          .block(shared ^ {newest[319:0], earlier} & {1088{between || begin_message}}),
          .rate(challenges[1088*l+:1088]));
    end
  endgenerate

  assign mu = challenges[511:0];
endmodule
