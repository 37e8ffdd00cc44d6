// Puts a wave's attempts to the rejection tests, in their order, until one passes.
//
// An attempt's riskiest row goes first, as a screen, and a failure there ends it at once. Otherwise
// all its rows are tested, and its hints counted, in a time that depends on nothing. The pipeline:
//
//   0: a row is named   1: the sums   2: the response   3: its bounds   4: its hints, and the verdict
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
    // The rows of a test come in order, and their hints a cycle after their z.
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
  reg [7:0] next_row;
  reg [39*8-1:0] held_positions;

  assign takes = offered && !busy && !idle;

  wire [39*8-1:0] own_positions = busy ? held_positions : positions;
  wire [7:0] row = busy ? next_row : riskiest_row;

  // What stages 1 to 4 hold, with stage 4 last.
  reg [3:1] screened;
  reg [4:1] tested;
  reg [4*8-1:0] rows;

  wire [CELLS*10-1:0] cs1, cs2;
  wire [CELLS*32-1:0] ct0;
  wire [CELLS-1:0] rejects;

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
      assign hints[c] = own_hint && !(OVERHANGS && rows[31:24] == LAST_ROW[7:0]);
    end
  endgenerate

  reg any_rejects;
  reg [10:0] earlier_hints, all_hints;
  integer n;

  always @* begin
    all_hints = earlier_hints;
    for (n = 0; n < CELLS; n = n + 1) all_hints = all_hints + {10'd0, hints[n]};
  end

  wire ends_test = tested[4] && rows[31:24] == LAST_ROW[7:0];
  wire fails_screen = screened[3] && (|rejects || !was_complete);
  wire rejected = fails_screen || (ends_test && !accepted);

  assign accepted = ends_test && !any_rejects && all_hints <= OMEGA;
  assign all_rejected = rejected && lane == LAST_LANE[2:0];
  assign queue_row = rows[7:0];
  assign {z_write, hints_write} = {tested[3], tested[4]};
  assign z_column = rows[23:16] * STEP[7:0];

  always @(posedge clk) begin
    held_positions <= own_positions;
    screened <= {screened[2:1], takes};
    tested <= {tested[3:1], testing};
    rows <= {rows[23:0], row};
    next_row <= testing ? next_row + 1 : 0;
    any_rejects <= tested[3] && (any_rejects || |rejects);
    earlier_hints <= tested[4] ? all_hints : 0;

    if (next_row == LAST_ROW[7:0]) testing <= 0;
    if (takes) {busy, testing, was_complete, next_row} <= {2'b11, complete, 8'd0};
    if (rejected) lane <= lane + 1;
    if (new_wave) lane <= 0;
    if (rejected || idle) {busy, testing, screened, tested} <= 0;
  end
endmodule
