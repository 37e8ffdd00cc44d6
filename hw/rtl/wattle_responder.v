// Puts a wave's attempts to the rejection tests, in their order, until one passes.
//
// An attempt's riskiest row goes first, as a screen, and a failure there ends it at once. Otherwise
// the other rows are tested, and its hints counted. The pipeline:
//
//   0: a row is named   1: the sums   2: the response   3: its bounds and hints   4: their count
//
// The verdict comes at stage 3 if the last row's hints are plainly too few to matter, and else at 4.
module wattle_responder #(
    parameter LANES = 1,
    parameter WIDTH = 1
) (
    input                     clk,
    input                     idle,
    input                     new_wave,
    output                    accepted,
    output                    all_rejected,
    output reg [         2:0] lane,  // from `accepted` until the next wave, the one that passed
    input                     key_write,
    input  [             7:0] key_at,
    input  [  4*WIDTH*19-1:0] key_row,
    // Of the attempt in `lane`. The positions last only until they are taken.
    input                     offered,
    output                    takes,
    input                     complete,
    input  [        39*8-1:0] positions,
    input  [            38:0] signs,
    input  [             7:0] riskiest_row,
    output [             7:0] queue_row,
    input  [  4*WIDTH*18-1:0] y,
    input  [  4*WIDTH*18-1:0] w0,
    input  [     4*WIDTH-1:0] w1_is_zero,
    // The hints of a test come in order, the last of them a cycle or two after `accepted`.
    output                    z_write,
    output [             7:0] z_column,
    output [  4*WIDTH*18-1:0] z,
    output                    hints_write,
    output [     4*WIDTH-1:0] hints
);
  localparam CELLS = 4 * WIDTH;
  localparam [31:0] LAST_LANE = LANES - 1, LAST_ROW = 255 / WIDTH, STEP = WIDTH;
  localparam [10:0] OMEGA = 80;

  reg busy, testing, was_complete;
  reg [7:0] others;  // rows named so far, besides the riskiest
  reg [39*8-1:0] held_positions;

  assign takes = offered && !busy && !idle;

  wire [39*8-1:0] own_positions = busy ? held_positions : positions;
  wire is_past = others >= riskiest_row;
  wire [7:0] row = busy ? others + {7'd0, is_past} : riskiest_row;
  wire names_last = testing && others == LAST_ROW[7:0] - 8'd1;

  // What stages 1 to 4 hold, with stage 4 last.
  reg [4:1] screened, tested, past, last;
  reg [3*8-1:0] rows;

  wire [CELLS*10-1:0] cs1, cs2;
  wire [CELLS*32-1:0] ct0;
  wire [CELLS-1:0] rejects, finds;
  reg [CELLS-1:0] found;

  wattle_products #(.WIDTH(WIDTH)) products (
      .clk(clk), .key_write(key_write), .key_at(key_at), .key_row(key_row),
      .positions(own_positions), .signs(signs), .first_column(row * STEP[7:0]),
      .cs1(cs1), .cs2(cs2), .ct0(ct0));

  genvar c, b;
  generate
    for (c = 0; c < CELLS; c = c + 1) begin : cells
      // The last row may reach past the polynomials' end.
      localparam OVERHANGS = LAST_ROW * WIDTH + c / 4 > 255;
      wire [9:0] own_cs1, own_cs2;
      wire [31:0] own_ct0;
      wire own_rejects, own_hint;

      for (b = 0; b < 10; b = b + 1) begin : narrow
        assign {own_cs1[b], own_cs2[b]} = {cs1[CELLS*b+c], cs2[CELLS*b+c]};
      end
      for (b = 0; b < 32; b = b + 1) begin : wide
        assign own_ct0[b] = ct0[CELLS*b+c];
      end
      wattle_judge judge (
          .clk(clk), .y(y[18*c+:18]), .w0(w0[18*c+:18]), .w1_is_zero(w1_is_zero[c]), .cs1(own_cs1),
          .cs2(own_cs2), .ct0(own_ct0), .z(z[18*c+:18]), .rejects(own_rejects), .hint(own_hint));
      assign rejects[c] = own_rejects && !(OVERHANGS && rows[23:16] == LAST_ROW[7:0]);
      assign finds[c] = own_hint && !(OVERHANGS && rows[23:16] == LAST_ROW[7:0]);
    end
  endgenerate

  reg any_rejects, has_passed, one_in_each_column;
  reg [CELLS-1:0] waiting;
  reg [10:0] earlier_hints, all_hints;
  integer n;

  always @* begin
    all_hints = earlier_hints;
    for (n = 0; n < CELLS; n = n + 1) all_hints = all_hints + {10'd0, found[n]};
    one_in_each_column = 1;
    for (n = 0; n < CELLS; n = n + 1)
      if (finds[n] && (finds[n/4*4+:4] & ~(4'd1 << n % 4)) != 0) one_in_each_column = 0;
  end

  wire passes = last[4] && !any_rejects && all_hints <= OMEGA;
  wire passes_early = last[3] && !any_rejects && rejects == 0 && one_in_each_column
                    && all_hints <= OMEGA - STEP[10:0];
  wire fails_screen = screened[3] && (|rejects || !was_complete);
  wire rejected = fails_screen || (last[4] && !passes);

  assign accepted = passes_early || (passes && !idle);
  assign all_rejected = rejected && lane == LAST_LANE[2:0];
  assign queue_row = rows[7:0];
  assign z_write = tested[3] || screened[3];
  // The riskiest row's hints wait for their place, and make those after it a cycle late.
  assign hints = tested[4] && !past[4] ? found : waiting;
  assign hints_write = tested[4] || has_passed;
  assign z_column = rows[23:16] * STEP[7:0];

  always @(posedge clk) begin
    held_positions <= own_positions;
    screened <= {screened[3:1], takes};
    tested <= {tested[3:1], testing};
    past <= {past[3:1], is_past};
    last <= {last[3:1], names_last};
    rows <= {rows[15:0], row};
    found <= finds;
    others <= testing ? others + 1 : 0;
    any_rejects <= tested[3] && (any_rejects || |rejects);
    earlier_hints <= tested[4] || screened[4] ? all_hints : 0;
    has_passed <= passes;
    if (screened[4] || (tested[4] && past[4])) waiting <= found;

    if (names_last) testing <= 0;
    if (takes) {busy, testing, was_complete, others} <= {2'b11, complete, 8'd0};
    if (rejected) lane <= lane + 1;
    if (new_wave) lane <= 0;
    if (rejected || idle) {busy, testing, screened, tested, last} <= 0;
  end
endmodule
