// The attempts. They are added one by one, spent in waves of LANES, and erased once the request that
// spent them has ended. Attempt n of the ring is in wave n / LANES, and in lane n % LANES.
//
// Memory that holds no attempt is zero. The hash relies on that for the words around w1.
module wattle_queue #(
    parameter LANES = 1,
    parameter WAVES = 2,
    parameter WIDTH = 1
) (
    input                            clk,
    input                            zeroise,
    input                            signing,
    output                           erasing,
    output reg [                7:0] level,
    // From the loader, never while erasing.
    input                            hashed_write,
    input      [                2:0] hashed_block,
    input      [                5:0] hashed_column,
    input      [               31:0] hashed_word,
    input                            write,
    input      [               11:0] index,
    input      [               17:0] value,
    input                            commit,
    input      [                7:0] riskiest_column,
    // To the signer. Block 0 is the next wave's; all else is of the wave spent last.
    input                            spend,
    input      [                2:0] block,
    output     [     LANES*1088-1:0] blocks,
    output     [        LANES*8-1:0] riskiest_columns,
    input      [                2:0] lane,
    input      [7:$clog2(WIDTH)]     row,
    output     [     4*WIDTH*18-1:0] y,
    output     [     4*WIDTH*18-1:0] w0,
    output     [        4*WIDTH-1:0] w1_is_zero
);
  localparam WAVE_BITS = $clog2(WAVES), SLOT_BITS = $clog2(WAVES * LANES);
  localparam COLUMN_BITS = $clog2(WIDTH), ROWS = 256 / WIDTH;
  localparam [31:0] LAST_WAVE = WAVES - 1, LAST_LANE = LANES - 1, LAST_COLUMN = WIDTH - 1;

  function [WAVE_BITS-1:0] following(input [WAVE_BITS-1:0] wave);
    following = wave == LAST_WAVE[WAVE_BITS-1:0] ? 0 : wave + 1;
  endfunction

  /* verilator lint_off UNUSEDSIGNAL */
  function [SLOT_BITS-1:0] slot(input [WAVE_BITS-1:0] wave, input [2:0] in_lane);
    reg [10:0] wide;
    begin
      wide = {{11 - WAVE_BITS{1'b0}}, wave} * LANES[10:0] + {8'd0, in_lane};
      slot = wide[SLOT_BITS-1:0];
    end
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  reg [WAVE_BITS-1:0] tail, head, spent, oldest;
  reg [2:0] tail_lane, oldest_lane;
  reg [7:COLUMN_BITS] oldest_row;
  reg [7:0] to_erase;  // waves

  assign erasing = to_erase != 0 && !signing;

  always @(posedge clk) begin
    if (commit) begin
      level <= level + 1;
      tail_lane <= tail_lane == LAST_LANE[2:0] ? 0 : tail_lane + 1;
      if (tail_lane == LAST_LANE[2:0]) tail <= following(tail);
    end
    if (spend) begin
      level <= level - LANES[7:0];
      spent <= head;
      head <= following(head);
      to_erase <= to_erase + 1;
    end
    if (erasing) begin
      oldest_row <= oldest_row + 1;
      if (&oldest_row) oldest_lane <= oldest_lane == LAST_LANE[2:0] ? 0 : oldest_lane + 1;
      if (&oldest_row && oldest_lane == LAST_LANE[2:0]) begin
        oldest <= following(oldest);
        to_erase <= to_erase - 1;
      end
    end
    if (zeroise) begin
      level <= 0;
      {tail, head, spent, oldest} <= 0;
      {tail_lane, oldest_lane, oldest_row} <= 0;
      to_erase <= WAVES[7:0];
    end
  end

  wire [WAVE_BITS-1:0] written_wave = erasing ? oldest : tail;
  wire [WAVE_BITS+2:0] block_write_at =
      {written_wave, erasing ? oldest_row[COLUMN_BITS+:3] : hashed_block};
  wire [WAVE_BITS+2:0] block_read_at = {block == 0 ? head : spent, block};
  wire [31:0] block_word = erasing ? 32'd0 : hashed_word;
  wire [SLOT_BITS+7-COLUMN_BITS:0] write_at =
      erasing ? {slot(oldest, oldest_lane), oldest_row}
              : {slot(tail, tail_lane), index[7:COLUMN_BITS]};
  wire [SLOT_BITS+7-COLUMN_BITS:0] read_at = {slot(spent, lane), row};
  wire [17:0] field = erasing ? 18'd0 : value;

  genvar l, w, c;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : lanes
      for (w = 0; w < 34; w = w + 1) begin : words
        wattle_ram #(.WIDTH(32), .DEPTH(8 * WAVES)) hashed (
            .clk(clk), .write(erasing || (hashed_write && tail_lane == l && hashed_column == w)),
            .write_at(block_write_at), .write_data(block_word),
            .read_at(block_read_at), .read_data(blocks[1088*l+32*w+:32]));
      end
      wattle_ram #(.WIDTH(8), .DEPTH(WAVES)) riskiest (
          .clk(clk), .write(erasing || (commit && tail_lane == l)),
          .write_at(written_wave), .write_data(erasing ? 8'd0 : riskiest_column),
          .read_at(spent), .read_data(riskiest_columns[8*l+:8]));
    end

    for (c = 0; c < 4 * WIDTH; c = c + 1) begin : cells
      localparam [31:0] POLY = c % 4, COLUMN = c / 4;
      wire here = write && index[9:8] == POLY[1:0] && (index[7:0] & LAST_COLUMN[7:0]) == COLUMN[7:0];

      wattle_ram #(.WIDTH(1), .DEPTH(WAVES * LANES * ROWS)) high (
          .clk(clk), .write(erasing || (here && index[11:10] == 0)),
          .write_at(write_at), .write_data(!erasing && value[5:0] == 0),
          .read_at(read_at), .read_data(w1_is_zero[c]));
      wattle_tiled_ram #(.WIDTH(18), .DEPTH(WAVES * LANES * ROWS)) low (
          .clk(clk), .write(erasing || (here && index[11:10] == 1)),
          .write_at(write_at), .write_data(field), .read_at(read_at), .read_data(w0[18*c+:18]));
      wattle_tiled_ram #(.WIDTH(18), .DEPTH(WAVES * LANES * ROWS)) mask (
          .clk(clk), .write(erasing || (here && index[11:10] == 2)),
          .write_at(write_at), .write_data(field), .read_at(read_at), .read_data(y[18*c+:18]));
    end
  endgenerate
endmodule
