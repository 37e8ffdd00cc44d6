// Puts a wave's attempts to the rejection tests, in their order, until one passes.
//
// First it screens each attempt on its riskiest row alone. One that is left then has all its rows
// tested, and its hints counted, in a time that depends on nothing. Both go through one pipeline:
//
//   0: a row is named   1: the key is read   2: the sums   3: the comparisons   4: the verdict
module wattle_responder #(
    parameter LANES = 1,
    parameter WIDTH = 1
) (
    input                        clk,
    input                        idle,
    input                        start,
    output                       accepted,
    output                       all_rejected,
    output reg [            2:0] lane,  // from `accepted` until the next start, the one that passed
    input                        key_write,
    input      [            7:0] key_at,
    input      [ 4*WIDTH*19-1:0] key_row,
    input      [      LANES-1:0] complete,
    input      [ LANES*39*8-1:0] positions,
    input      [   LANES*39-1:0] signs,
    input      [    LANES*8-1:0] riskiest_columns,
    output reg [            2:0] queue_lane,
    output reg [7:$clog2(WIDTH)] queue_row,
    input      [ 4*WIDTH*18-1:0] y,
    input      [ 4*WIDTH*18-1:0] w0,
    input      [    4*WIDTH-1:0] w1_is_zero,
    output                       response_write,
    output     [7:$clog2(WIDTH)] response_at,
    output reg [ 4*WIDTH*19-1:0] response_row  // in each cell: z, then the hint
);
  localparam CELLS = 4 * WIDTH, LOW = $clog2(WIDTH), ROW_BITS = 8 - LOW;
  localparam [31:0] LAST_LANE = LANES - 1, COLUMNS = WIDTH - 1;
  localparam [10:0] OMEGA = 80;
  localparam [1:0] RESTING = 0, SCREENING = 1, TESTING = 2, WAITING = 3;

  reg [1:0] phase;
  reg [7:LOW] row;
  reg [LANES-1:0] left;  // the attempts that are not yet rejected

  // Stages 0 to 3.
  reg [39*8-1:0] lane_positions;
  reg [38:0] lane_signs;
  reg [7:0] column;
  integer l;

  always @* begin
    {lane_positions, lane_signs, column} = 0;
    for (l = 0; l < LANES; l = l + 1)
      if (LANES == 1 || lane == l[2:0]) begin
        lane_positions = positions[39*8*l+:39*8];
        lane_signs = signs[39*l+:39];
        column = riskiest_columns[8*l+:8] & ~COLUMNS[7:0];
      end
    if (phase != SCREENING) column[7:LOW] = row;
  end

  wire [CELLS*8-1:0] cs1, cs2;
  wire [CELLS*19-1:0] ct0, judged;
  wire [CELLS-1:0] rejects;

  wattle_products #(.WIDTH(WIDTH)) products (
      .clk(clk), .key_write(key_write), .key_at(key_at), .key_row(key_row),
      .positions(lane_positions), .signs(lane_signs), .first_column(column),
      .cs1(cs1), .cs2(cs2), .ct0(ct0));

  genvar c;
  generate
    for (c = 0; c < CELLS; c = c + 1) begin : cells
      wattle_judge judge (
          .clk(clk), .y(y[18*c+:18]), .w0(w0[18*c+:18]), .w1_is_zero(w1_is_zero[c]),
          .cs1(cs1[8*c+:8]), .cs2(cs2[8*c+:8]), .ct0(ct0[19*c+:19]),
          .z(judged[19*c+:18]), .hint(judged[19*c+18]), .rejects(rejects[c]));
    end
  endgenerate

  // What stages 1 to 4 hold, with stage 4 last.
  reg [4:1] screened, tested;
  reg [4*3-1:0] lanes;
  reg [4*ROW_BITS-1:0] rows;
  reg row_rejects, rejected;
  reg [10:0] hints, all_hints;
  integer n;

  always @* begin
    all_hints = hints;
    for (n = 0; n < CELLS; n = n + 1) all_hints = all_hints + {10'd0, response_row[19*n+18]};
    queue_lane = lanes[2:0];
    queue_row = rows[ROW_BITS-1:0];
  end

  assign response_write = tested[4];
  assign response_at = rows[3*ROW_BITS+:ROW_BITS];

  // Stage 4, and the choice of the next attempt.
  wire ends_test = tested[4] && &response_at;
  wire ends_screen = screened[4] && lanes[11:9] == LAST_LANE[2:0];
  reg [LANES-1:0] still_left;
  reg [2:0] first_left;
  integer k;

  always @* begin
    first_left = 0;
    for (k = LANES - 1; k >= 0; k = k - 1) begin
      still_left[k] = left[k] && complete[k]
                    && !(lanes[11:9] == k[2:0] && (ends_test || (screened[4] && row_rejects)));
      if (still_left[k]) first_left = k[2:0];
    end
  end

  assign accepted = ends_test && !rejected && !row_rejects && all_hints <= OMEGA;
  wire moves_on = ends_screen || (ends_test && !accepted);
  assign all_rejected = moves_on && still_left == 0;

  always @(posedge clk) begin
    screened <= {screened[3:1], phase == SCREENING};
    tested <= {tested[3:1], phase == TESTING};
    lanes <= {lanes[8:0], lane};
    rows <= {rows[3*ROW_BITS-1:0], column[7:LOW]};
    response_row <= judged;
    row_rejects <= |rejects;
    rejected <= tested[4] && (rejected || row_rejects);
    hints <= tested[4] ? all_hints : 0;
    left <= still_left;
    row <= phase == TESTING ? row + 1 : 0;

    if (phase == SCREENING && lane != LAST_LANE[2:0]) lane <= lane + 1;
    if ((phase == SCREENING && lane == LAST_LANE[2:0]) || (phase == TESTING && &row))
      phase <= WAITING;
    if (moves_on) begin
      lane <= first_left;
      phase <= all_rejected ? RESTING : TESTING;
    end
    if (accepted) phase <= RESTING;
    if (start) begin
      lane <= 0;
      left <= {LANES{1'b1}};
      phase <= SCREENING;
    end
    if (idle) begin
      {screened, tested} <= 0;
      phase <= RESTING;
    end
  end
endmodule
