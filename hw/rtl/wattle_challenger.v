// From a message to the challenges of a wave of attempts: mu (FIPS 204, Algorithm 7, line 6), and in
// every lane the commitment hash and SampleInBall (lines 15 and 16).
module wattle_challenger #(
    parameter ROUNDS = 1,
    parameter LANES = 1,
    parameter DRAWS = 1
) (
    input                       clk,
    input                       idle,  // stops all work, and zeroes the sponges
    input                       begin_mu,
    input      [         511:0] tr,
    input      [         575:0] message,  // M', or mu
    input      [           6:0] message_len,
    output                      mu_done,
    output     [         511:0] mu,
    input                       begin_wave,
    output     [           2:0] block,
    input      [LANES*1088-1:0] blocks,  // a cycle after `block`
    output                      wave_done,  // the rest is valid from the next cycle on
    output     [     LANES-1:0] complete,
    output reg [ LANES*256-1:0] commitments,
    output     [LANES*39*8-1:0] positions,
    output     [  LANES*39-1:0] signs
);
  localparam [31:0] LAST_BEAT = 24 / ROUNDS - 1;
  // mu || w1 is 6 blocks and 16 bytes. The eighth permutation is the challenge's.
  localparam [2:0] LAST_BLOCK = 6, CHALLENGE = 7;
  localparam [1:0] RESTING = 0, HASHING_MESSAGE = 1, HASHING_WAVE = 2, SAMPLING = 3;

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

  reg [1:0] phase;
  reg [4:0] beat;
  reg [2:0] permutation;
  reg [7*ROUNDS-1:0] constants;
  wire [LANES-1:0] sampled;

  wire hashing = phase == HASHING_MESSAGE || phase == HASHING_WAVE;
  wire last_beat = beat == LAST_BEAT[4:0];
  wire between = phase == HASHING_WAVE && last_beat && !idle;
  wire absorbs = between && permutation < LAST_BLOCK;
  wire commits = between && permutation == LAST_BLOCK;
  wire [4:0] next_beat = hashing && !last_beat ? beat + 1 : 0;
  wire keeps = hashing && !idle;

  assign mu_done = phase == HASHING_MESSAGE && last_beat;
  assign wave_done = phase == SAMPLING && &sampled;
  assign block = phase == HASHING_WAVE ? permutation + 1 : 0;

  integer b;
  always @(posedge clk) begin
    beat <= next_beat;
    for (b = 0; b <= LAST_BEAT; b = b + 1)
      if (next_beat == b[4:0]) constants <= CONSTANTS[7*ROUNDS*b+:7*ROUNDS];
    if (between) permutation <= permutation + 1;
    if (between && permutation == CHALLENGE) phase <= SAMPLING;
    if (mu_done || wave_done || idle) phase <= RESTING;
    if (begin_mu) phase <= HASHING_MESSAGE;
    if (begin_wave) begin
      phase <= HASHING_WAVE;
      permutation <= 0;
    end
  end

  // What every lane absorbs, with SHAKE's padding.
  reg [1087:0] shared_block;
  integer n;

  always @* begin
    shared_block = 0;
    if (begin_mu) begin
      shared_block[511:0] = tr;
      for (n = 0; n < 72; n = n + 1)
        shared_block[512+8*n+:8] =
            n[6:0] < message_len ? message[8*n+:8] : n[6:0] == message_len ? 8'h1f : 8'h00;
    end else if (begin_wave) begin
      shared_block[511:0] = message[511:0];
    end else if (absorbs && permutation == LAST_BLOCK - 1) begin
      shared_block[8*16+:8] = 8'h1f;
    end else if (commits) begin
      shared_block[8*32+:8] = 8'h1f;
    end
    if (begin_mu || commits || (absorbs && permutation == LAST_BLOCK - 1)) shared_block[1087] = 1;
  end

  genvar l;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : lanes
      /* verilator lint_off UNUSEDSIGNAL */
      wire [1087:0] rate;
      wire [511:0] digest;
      /* verilator lint_on UNUSEDSIGNAL */

      wattle_sponge #(.ROUNDS(ROUNDS)) sponge (
          .clk(clk), .advance(idle || hashing || begin_mu || begin_wave), .constants(constants),
          .keep_digest(keeps), .keep_rest(keeps && !commits), .shared_block(shared_block),
          .use_own_block(begin_wave || absorbs), .own_block(blocks[1088*l+:1088]),
          .rate(rate), .digest(digest));
      wattle_sampler #(.DRAWS(DRAWS)) sampler (
          .clk(clk), .run(phase == SAMPLING), .hold(phase == RESTING), .bytes(rate[1087:64]),
          .done(sampled[l]), .complete(complete[l]), .positions(positions[39*8*l+:39*8]));

      assign signs[39*l+:39] = rate[38:0];
      always @(posedge clk) if (commits) commitments[256*l+:256] <= digest[255:0];
      if (l == 0) begin : first
        assign mu = digest;
      end
    end
  endgenerate
endmodule
