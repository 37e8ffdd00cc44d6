// Holds the bytes of a wave's challenges, and gives them to the one sampler in turn.
//
// It keeps 110 bytes of each, or a few more. That falls short with probability below 2^-150, and the
// attempt is then passed over.
module wattle_challenges #(
    parameter LANES = 1,
    parameter DRAWS = 1
) (
    input                   clk,
    input                   idle,
    input                   new_wave,
    input  [LANES*1088-1:0] challenges,
    output reg              offered,
    input                   takes,
    output reg              complete,  // else too few of the bytes fit
    output [      39*8-1:0] positions,
    input  [           2:0] lane,
    output [          38:0] signs
);
  localparam [31:0] LAST_LANE = LANES - 1, LAST_DRAW = 109 / DRAWS;
  localparam KEPT = 8 * DRAWS * (LAST_DRAW + 1);

  reg [LANES*KEPT-1:0] bytes;
  reg [LANES*39-1:0] all_signs;
  reg [2:0] drawn_lane;
  reg [6:0] draws;
  reg drawing, placing_last, was_enough;
  wire enough;

  wire run = !offered || takes;
  wire ends = run && drawing && (enough || draws == LAST_DRAW[6:0]);

  wattle_sampler #(.DRAWS(DRAWS)) sampler (
      .clk(clk), .run(run), .restart(ends || new_wave), .bytes(bytes[8*DRAWS-1:0]), .enough(enough),
      .positions(positions));

  assign signs = all_signs[39*lane+:39];

  integer l;
  always @(posedge clk) begin
    if (run) begin
      bytes[KEPT-1:0] <= bytes[KEPT-1:0] >> 8 * DRAWS;
      draws <= draws + 1;
      {placing_last, was_enough} <= {ends, enough};
      {offered, complete} <= {placing_last, was_enough};
    end
    if (ends) begin
      for (l = 1; l < LANES; l = l + 1) bytes[KEPT*(l-1)+:KEPT] <= bytes[KEPT*l+:KEPT];
      {drawing, drawn_lane, draws} <= {drawn_lane != LAST_LANE[2:0], drawn_lane + 3'd1, 7'd0};
    end
    if (new_wave) begin
      for (l = 0; l < LANES; l = l + 1) begin
        bytes[KEPT*l+:KEPT] <= challenges[1088*l+64+:KEPT];
        all_signs[39*l+:39] <= challenges[1088*l+:39];
      end
      {drawing, drawn_lane, draws} <= {1'b1, 10'd0};
    end
    if (idle) {drawing, placing_last, offered} <= 0;
  end
endmodule
